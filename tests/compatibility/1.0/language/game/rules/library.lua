local Money = {}
Money.__index = Money
function Money.new(coins) return setmetatable({ coins = coins }, Money) end
function Money.__add(left, right) return Money.new(left.coins + right.coins) end
function Money:__tostring() return "$" .. self.coins end

local constants = { 3, 1, 2 }

on_start(function(world)
  local v, w = vec3(3, 0, 4), vec3(0, 1, 0)
  show(world, "vectors", v + w, v - w, v * 2, v / 2, -w, v == vec3(3, 0, 4), "at " .. vec2(1, 2))
  show(world, "their methods", v:length(), v:normalized(), v:limited(1), v:distance(v + w), v:dot(w), v:cross(w), v:lerp(w, 0.5))
  show(world, "turned", fixed((rotation(w, math.pi / 2) * vec3(1, 0, 0)).z), quat(0, 0, 0, 1), vec4(1, 2, 3, 4).w)

  local keys = {}
  for key in pairs { b = 1, a = 1, [10] = 1, [2] = 1, [true] = 1 } do keys[#keys + 1] = tostring(key) end
  show(world, "tables", table.concat(keys, " "), next { z = 1, y = 2 }, table.pack(table.unpack(constants)).n, table.move(constants, 1, 2, 1, {})[2])
  show(world, "objects", Money.new(1) + Money.new(2), getmetatable(Money.new(1)) == Money, rawget(constants, 1), rawequal(v, w), {})
  show(world, "strings", ("ab"):rep(2, "-"):upper(), ("a1b22"):gsub("%d+", "#"), ("k=v"):match("=(%a)"), ("x y"):gmatch("%a")(), ("abc"):find("c"))
  show(world, "more strings", ("abc"):reverse():sub(2), ("A"):lower():byte(), string.char(66), utf8.len("été"), utf8.char(233), tonumber("0x10"), _VERSION)
  show(world, "numbers", math.clamp(7, 0, 5), 7 // 2, 7 / 2, math.floor(-0.5), math.tointeger(3.0), math.type(1), 1 << 40, math.sqrt(16))
  show(world, "errors", select(2, pcall(error, { code = 7 })).code, select(2, xpcall(error, type, "x")), assert(1), (pcall(function() constants[1] = 0 end)))
end)
