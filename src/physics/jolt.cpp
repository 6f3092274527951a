#include "physics/jolt.hpp"

#include <Jolt/Core/Factory.h>
#include <Jolt/RegisterTypes.h>

#include <cstdarg>
#include <cstdio>
#include <mutex>

namespace orrery::physics {
namespace {

/// Jolt says why it is about to abort only to this hook, whose default is silent.
void print_trace(const char* format, ...) {
  std::va_list arguments;
  va_start(arguments, format);
  std::fputs("Jolt: ", stderr);
  std::vfprintf(stderr, format, arguments);
  std::fputc('\n', stderr);
  va_end(arguments);
}

}  // namespace

void start_jolt() {
  static std::once_flag started;
  std::call_once(started, [] {
    JPH::Trace = print_trace;
    JPH::RegisterDefaultAllocator();
    JPH::Factory::sInstance = new JPH::Factory;
    JPH::RegisterTypes();
  });
}

}  // namespace orrery::physics
