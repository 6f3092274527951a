#include "physics/jolt.hpp"

#include <Jolt/Core/Factory.h>
#include <Jolt/RegisterTypes.h>

#include <mutex>

namespace orrery::physics {

void start_jolt() {
  static std::once_flag started;
  std::call_once(started, [] {
    JPH::RegisterDefaultAllocator();
    JPH::Factory::sInstance = new JPH::Factory;
    JPH::RegisterTypes();
  });
}

}  // namespace orrery::physics
