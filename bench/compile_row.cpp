#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <stdexcept>

#include "rows.hpp"

namespace bench {
namespace {

void compile(const std::string& name) {
  const std::string source = ORRERY_SOURCE_DIR "/bench/first/" + name + ".cpp";
  const std::string headers = ORRERY_SOURCE_DIR "/include";
  const char* arguments[] = {ORRERY_COMPILER, "-std=c++20", "-O3",           "-DNDEBUG",
                             "-mavx2",        "-c",         source.c_str(),  "-o",
                             "/dev/null",     "-I",         headers.c_str(), "-isystem",
                             ORRERY_PFR_DIR,  "-isystem",   ORRERY_ENTT_DIR, nullptr};
  pid_t child = 0;
  int status = 0;
  if (posix_spawn(&child, ORRERY_COMPILER, nullptr, nullptr, const_cast<char**>(arguments), environ) != 0 ||
      waitpid(child, &status, 0) != child || status != 0) {
    throw std::runtime_error{"cannot compile " + source};
  }
}

}  // namespace

void compile_first_program(Report& report) {
  const Figures times = race({1, 3, 1, Clock::children}, {{"Orrery", [] { compile("orrery"); }},
                                                          {"EnTT, registry.hpp", [] { compile("entt"); }}});
  report.time("Compile the first program", times["Orrery"], times["EnTT"], Must{0.8});
}

}  // namespace bench
