-- Trumps: a short Briscola for two, with hidden hands, a lobby and a leaderboard. Its page is in public/.
--   orrery serve examples/cards --store cards.db

local LOBBY = "w0" -- The room that a server starts with.
local LEADERS = 10
local WORTH = { jack = 2, queen = 3, king = 4, ten = 10, ace = 11 }
local SUITS = { "clubs", "diamonds", "hearts", "spades" }

rates { tick = 10 }
parameters {
  turn_seconds = f32(45, { min = 1, doc = "After this long, a player's first card is played." }),
  show_seconds = f32(1.5, { min = 0, doc = "For how long a full trick lies on the table." }),
}

room "lobby" { capacity = 500, grace = 10, when_empty = "keep", made_by_clients = false }
room "table" { capacity = 2, grace = 60, when_empty = "erase", made_by_clients = false }

profile "Record" { wins = u32(0, { was = "won" }), matches = u32(), seen_by = "owner" }

-- The lobby

component "Seeking" { seen_by = "all" }
component "Standing" { name = text(), wins = u32(0, { was = "won" }), seen_by = "all", sql_table = "standings" }
component "Holder" { id = text(), doc = "Whose Standing this is." }
input "Seek" { is_on = bool() }
event "Won" { id = text(), name = text(), wins = u32() }

on_input("Seek", function(world, player, seek)
  if world.RoomState.kind ~= "lobby" then return "You are at a table already." end
  player.Seeking = seek.is_on and {} or nil
end)

system "pair" {
  run = function(world)
    local waiting
    for player, badge in world:each("PlayerBadge", "Seeking") do
      if waiting and not badge.is_away then
        local name = "table-" .. world.name .. "-" .. world.tick .. "-" .. player
        waiting.Seeking, player.Seeking = nil, nil
        world:create_world(name, { kind = "table", parameters = copy(world.parameters) })
        world:move_to_world({ waiting, player }, name)
        waiting = nil
      elseif not badge.is_away then
        waiting = player
      end
    end
  end,
}

on_message("Won", function(world, won)
  local row
  for other, holder in world:each("Holder") do
    if holder.id == won.id then row = other end
  end
  row = row or world:spawn { Holder = { id = won.id } }
  row.Standing = { name = won.name, wins = won.wins }

  local rows = world:all("Standing")
  table.sort(rows, function(a, b) return a.Standing.wins > b.Standing.wins end)
  if #rows > LEADERS then rows[#rows]:despawn() end
end)

-- A table. A card is its name, such as "ace of spades".

resource "Deck" { cards = list(text), doc = "With no seen_by, it never leaves the server." }
resource "Match" {
  phase = enum { "waiting", "playing", "over" },
  trump = text("", { doc = "It lies face up under the deck, and is drawn last." }),
  in_deck = u8(),
  turn = entity(nil, { doc = "Nobody while a full trick is shown." }),
  taker = entity(nil, { doc = "Whose card is the best of this trick so far." }),
  due = u32(0, { doc = "The tick at which the turn or the showing ends." }),
  seen_by = "all",
}
component "Hand" { cards = list(text), seen_by = "owner" }
component "Side" {
  held = u8(), played = text(), points = u8(0, { was = "tally" }),
  result = enum { "open", "won", "lost", "drawn" },
  seen_by = "all",
}
input "Play" { place = u8(1, { min = 1, max = 3 }) }
input "Leave" {}

local function worth(card) return WORTH[card:match("^%a+")] end
local function suit(card) return card:match("%a+$") end

local function beats(card, led, trump)
  if suit(card) == suit(led) then return worth(card) > worth(led) end
  return suit(card) == suit(trump)
end

local function rival_of(world, player)
  for other in world:each("Side") do
    if other ~= player then return other end
  end
end

local function wait_for(world, player, seconds)
  world.Match.turn, world.Match.due = player, world.tick + math.ceil(seconds / world.dt)
end

local function draw(world, player)
  table.insert(player.Hand.cards, table.remove(world.Deck.cards))
  player.Side.held, world.Match.in_deck = #player.Hand.cards, #world.Deck.cards
end

local function deal(world)
  local deck = world.Deck.cards
  for _, name in ipairs(SUITS) do
    for rank in pairs(WORTH) do table.insert(deck, math.random(#deck + 1), rank .. " of " .. name) end
  end
  world.Match = { phase = "playing", trump = deck[1] }
  local players = world:all("PlayerSeat")
  for _, player in ipairs(players) do
    player.Hand, player.Side = {}, {}
    for _ = 1, 3 do draw(world, player) end
  end
  wait_for(world, players[math.random(2)], world.parameters.turn_seconds)
end

local function play(world, player, place)
  local match, rival = world.Match, rival_of(world, player)
  local card, led = table.remove(player.Hand.cards, place), rival.Side.played
  player.Side.played, player.Side.held = card, #player.Hand.cards
  if led == "" or beats(card, led, match.trump) then match.taker = player end
  if led == "" then
    wait_for(world, rival, world.parameters.turn_seconds)
  else
    wait_for(world, nil, world.parameters.show_seconds)
  end
end

-- With no winner, it is a draw.
local function finish(world, winner)
  world.Match.phase, world.Match.turn = "over", nil
  for player, side, record, seat in world:each("Side", "Record", "PlayerSeat") do
    side.result = player == winner and "won" or winner and "lost" or "drawn"
    record.matches = record.matches + 1
    if player == winner then
      record.wins = record.wins + 1
      world:send_to_world(LOBBY, "Won", { id = seat.id, name = seat.name, wins = record.wins })
    end
  end
end

local function take_trick(world)
  local taker, rival = world.Match.taker, rival_of(world, world.Match.taker)
  taker.Side.points = taker.Side.points + worth(taker.Side.played) + worth(rival.Side.played)
  taker.Side.played, rival.Side.played, world.Match.taker = "", "", nil
  if #world.Deck.cards > 0 then
    draw(world, taker)
    draw(world, rival)
  end
  if taker.Side.held > 0 then return wait_for(world, taker, world.parameters.turn_seconds) end
  local lead = taker.Side.points - rival.Side.points
  finish(world, lead > 0 and taker or lead < 0 and rival or nil)
end

local function give_up(world, player)
  if world.Match.phase == "playing" then finish(world, rival_of(world, player)) end
  if world.RoomState.kind == "table" then world.Match.phase = "over" end
end

on_start(function(world) world.RoomState.is_locked = world.RoomState.kind == "table" end)
on_leave(give_up)

on_input("Play", function(world, player, input)
  if world.Match.turn ~= player then return "It is not your turn." end
  if input.place > #player.Hand.cards then return "You have no such card." end
  play(world, player, input.place)
end)

on_input("Leave", function(world, player)
  if world.RoomState.kind ~= "table" then return "You are in the lobby already." end
  give_up(world, player)
  player.Hand, player.Side = nil, nil
  world:move_to_world(player, LOBBY)
end)

system "dealer" {
  when = function(world) return world.RoomState.kind == "table" end,
  run = function(world)
    local match = world.Match
    if match.phase == "waiting" and world:count("PlayerSeat") == 2 then
      deal(world)
    elseif match.phase == "playing" and world.tick >= match.due then
      if match.turn then play(world, match.turn, 1) else take_trick(world) end
    end
  end,
}

-- With the `was` options above, this takes over a store of a version that counted lost matches.
migration "count matches" {
  from = "Record", drops = "Record.lost",
  each = function(_, player, old) player.Record.matches = old.won + old.lost end,
}
