#pragma once

#include "script/machine/sandbox.hpp"
#include "script/messages.hpp"
#include "script/values/values.hpp"

namespace orrery::script {

/// `..` with an entity or a vector on either side.
inline int join_as_text(Machine& machine) {
  for (const int side : {1, 2}) {
    if (!lua_isstring(machine.lua, side) && !lua_islightuserdata(machine.lua, side) &&
        !vector_at(machine, side))
      machine.refuse(side, "what `..` joins", "a string, a number, an entity or a vector");
  }
  const std::string left = text_of(machine, 1);
  machine.push(left + text_of(machine, 2));
  return 1;
}

}  // namespace orrery::script
