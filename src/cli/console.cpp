#include "cli/console.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <cstdio>
#include <format>
#include <iostream>
#include <ranges>
#include <utility>

#include <nlohmann/json.hpp>

namespace orrery::cli {
namespace {

using Json = nlohmann::ordered_json;

/// People see this many worlds, and this many failures.
constexpr std::size_t shown = 8;

std::string json_of(const Report& report) {
  Json json{{"worlds", Json::array()}};
  for (const WorldReport& world : report.worlds) {
    json["worlds"].push_back({{"name", world.name},
                              {"tick", world.tick},
                              {"entities", world.entities},
                              {"hash", hex(world.hash)},
                              {"state", world.error ? "failed" : "ok"},
                              {"error", world.error ? Json(*world.error) : Json()}});
  }
  if (report.error) json["error"] = *report.error;
  return json.dump(-1, ' ', false, Json::error_handler_t::replace) + "\n";
}

std::string text_of(const Report& report) {
  constexpr std::string_view row = "{:<8}{:>10}{:>10}  {:<18}{}\n";
  std::string text;
  if (!report.worlds.empty()) text = std::format(row, "world", "tick", "entities", "hash", "state");
  for (const WorldReport& world : report.worlds | std::views::take(shown)) {
    text += std::format(row, world.name, world.tick, world.entities, hex(world.hash),
                        world.error ? "failed" : "ok");
  }
  if (report.worlds.size() > shown) text += std::format("and {} more\n", report.worlds.size() - shown);
  for (const std::string& line : report.summary) text += line + "\n";
  return text;
}

void flush_output() {
  std::cout.flush();
  std::fflush(stdout);
}

}  // namespace

std::string hex(std::uint64_t value) { return std::format("{:016x}", value); }

std::string count_of(std::uint64_t count, const std::string& noun) {
  return std::format("{} {}{}", count, noun, count == 1 ? "" : "s");
}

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
  std::cerr << std::format("{}: {}\n", program_, message);
}

bool Console::print(const Report& report) {
  release_output();
  std::cout << (json_ ? json_of(report) : text_of(report)) << std::flush;

  std::size_t failed = 0;
  for (const WorldReport& world : report.worlds) {
    if (world.error && ++failed <= shown) warn(*world.error);
  }
  if (failed > shown) warn(count_of(failed - shown, "more world") + " failed");
  if (report.error) warn(*report.error);
  if (!std::cout) warn("cannot write the result to standard output. Check where it is sent");
  return static_cast<bool>(std::cout);
}

}  // namespace orrery::cli
