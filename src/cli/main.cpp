#include <unistd.h>

#include <orrery/main.hpp>

namespace {

[[gnu::target("arch=x86-64")]] void require_avx2() {
  __builtin_cpu_init();
  if (__builtin_cpu_supports("avx2")) return;
  static constexpr char message[] =
      "orrery: this processor has no AVX2. Use an x86-64 machine from 2013 or later; in a virtual machine, "
      "pass the host's processor through\n";
  [[maybe_unused]] const auto written = write(STDERR_FILENO, message, sizeof message - 1);
  _exit(1);
}

/// The libraries use AVX2 as they start, and only this section runs before them.
[[gnu::section(".preinit_array"), gnu::used]] void (*const before_libraries)() = require_avx2;

}  // namespace

int main(int argc, char** argv) { return orrery::main(argc, argv); }
