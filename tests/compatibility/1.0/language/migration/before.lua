component "Tally" { hp = u8(7), kmh = f32(36) }

scene { { Tally = {} } }
