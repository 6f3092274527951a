#pragma once

#include <cstddef>
#include <string>

namespace orrery {

/// Bytes of state, with the text and lists in it. Services and side states are not counted.
struct MemoryUsage {
  std::size_t own = 0;     ///< What nothing else holds.
  std::size_t shared = 0;  ///< What a snapshot, a fork or a template holds too.

  std::size_t total() const { return own + shared; }
};

/// What one system has to work on in one world.
struct SystemUsage {
  std::string name;
  std::size_t entities = 0;  ///< Those that it visits: 0 for a system that is called once a tick.
  MemoryUsage memory = {};   ///< The components and resources that it takes.
};

}  // namespace orrery
