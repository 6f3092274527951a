component "Score" { points = u32(0, { was = "hp" }) }
event "Hurt" { who = entity() }
