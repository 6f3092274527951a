#include "cli/console.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <cstdio>
#include <format>
#include <iostream>
#include <ranges>
#include <utility>

namespace orrery::cli {
namespace {

/// People see this many failures.
constexpr std::size_t shown = 8;

void flush_output() {
  std::cout.flush();
  std::fflush(stdout);
}

}  // namespace

Console::~Console() { release_output(); }

void Console::use_json() {
  if (std::exchange(json_, true)) return;
  flush_output();
  kept_output_ = fcntl(STDOUT_FILENO, F_DUPFD_CLOEXEC, STDERR_FILENO + 1);
  if (kept_output_ >= 0) dup2(STDERR_FILENO, STDOUT_FILENO);
}

void Console::release_output() {
  if (kept_output_ < 0) return;
  flush_output();
  dup2(kept_output_, STDOUT_FILENO);
  close(std::exchange(kept_output_, -1));
}

void Console::say(std::string_view line) const { std::cout << line << '\n' << std::flush; }

void Console::warn(std::string_view message) const {
  if (on_warning_) return on_warning_(message);
  std::cerr << std::format("{}: {}\n", program_, message);
}

bool Console::print(const Report& report) {
  release_output();
  std::cout << (json_ ? json_of(report) : text_of(report)) << std::flush;

  if (report.check) std::cerr << text_of(*report.check);
  const std::vector<std::string> failures = report.failures();
  for (const std::string& failure : failures | std::views::take(shown)) warn(failure);
  if (failures.size() > shown) warn(std::format("{} more failed", failures.size() - shown));
  if (report.error) warn(*report.error);
  if (!std::cout) warn("cannot write the result to standard output. Check where it is sent");
  return static_cast<bool>(std::cout);
}

}  // namespace orrery::cli
