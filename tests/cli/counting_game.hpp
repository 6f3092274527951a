#pragma once

#include <format>
#include <string>

namespace orrery::test {

/// A script with one entity. `rule` runs on its `Counter`, as `c`, at every tick.
inline std::string counting_game(const std::string& fields = "count = u32(0)",
                                 const std::string& rule = "c.count = c.count + 1") {
  return std::format(R"(component "Counter" {{ {} }}
prefab "Abacus" {{ Counter = {{}} }}
system "count" {{ write = {{ "Counter" }}, each = function(entity, c, tick) {} end }}
on_start(function(world) world:spawn("Abacus") end)
)",
                     fields, rule);
}

}  // namespace orrery::test
