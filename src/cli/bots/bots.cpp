#include <format>
#include <thread>

#include <nlohmann/json.hpp>

#include "cli/bots/bot.hpp"
#include "cli/commands.hpp"
#include "cli/stop_signals.hpp"

namespace orrery::cli {
namespace {

using Json = nlohmann::ordered_json;

constexpr double default_seconds = 10;
constexpr std::pair<const char*, double> percentiles[] = {
    {"p50", 0.5}, {"p90", 0.9}, {"p99", 0.99}, {"max", 1}};

void play_all(const Arguments& arguments, Tally& tally) {
  const StopSignals signals;
  const Deadline deadline{arguments.seconds.value_or(default_seconds)};
  std::vector<std::jthread> threads;
  try {
    for (std::uint32_t number = 0; number < arguments.bots.count; ++number) {
      threads.emplace_back(
          [&, number](const std::stop_token& stop) { play_bot(arguments, number, stop, tally); });
    }
  } catch (const std::system_error& error) {
    throw Error{Code::limit, std::format("cannot start a thread for bot {}: {}. Use fewer --bots",
                                         threads.size() + 1, error.what())};
  }
  const auto some_play = [&] {
    return tally.not_joined + tally.ended_early + tally.mismatches < threads.size();
  };
  while (!signals.received() && !deadline.passed() && some_play()) {
    std::this_thread::sleep_for(std::chrono::milliseconds{20});
  }
  for (std::jthread& thread : threads) thread.request_stop();
}

double bytes_a_bot_a_second(const Tally& tally) {
  return tally.bytes > 0 ? std::round(static_cast<double>(tally.bytes) / tally.seconds_in_rooms) : 0;
}

Json latencies_json(const Latencies& latencies) {
  Json json;
  for (const auto& [name, share] : percentiles) {
    if (latencies.count() > 0) json[name] = latencies.milliseconds_of(share);
  }
  return json;
}

Json tally_json(const Tally& tally, std::uint32_t bots) {
  return {
      {"bots", bots},
      {"joined", tally.joined.load()},
      {"ended_early", tally.ended_early.load()},
      {"reconnections", tally.reconnections.load()},
      {"mismatches", tally.mismatches.load()},
      {"updates", tally.updates.load()},
      {"bytes", tally.bytes.load()},
      {"bytes_per_bot_second", bytes_a_bot_a_second(tally)},
      {"inputs",
       {{"sent", tally.sent.load()},
        {"applied", tally.until_applied.count()},
        {"durable", tally.until_durable.count()},
        {"refused", tally.refused.load()}}},
      {"latency_ms",
       {{"applied", latencies_json(tally.until_applied)}, {"durable", latencies_json(tally.until_durable)}}}};
}

std::vector<std::string> tally_lines(const Tally& tally, std::uint32_t bots) {
  std::vector<std::string> lines{
      std::format("bots     {} of {} joined, {} ended early, {}", tally.joined.load(), bots,
                  tally.ended_early.load(), count_of(tally.reconnections, "reconnection")),
      std::format("mirrors  {}, {} differed", count_of(tally.updates, "update"), tally.mismatches.load()),
      std::format("bytes    {} in all, {:.0f} a bot a second", tally.bytes.load(),
                  bytes_a_bot_a_second(tally)),
      std::format("inputs   {} sent, {} applied, {} durable, {} refused", tally.sent.load(),
                  tally.until_applied.count(), tally.until_durable.count(), tally.refused.load())};
  const auto add = [&lines](std::string line, const Latencies& latencies) {
    if (latencies.count() == 0) return;
    for (const auto& [name, share] : percentiles) {
      line += std::format("  {} {:.1f} ms", name, latencies.milliseconds_of(share));
    }
    lines.push_back(std::move(line));
  };
  add("applied", tally.until_applied);
  add("durable", tally.until_durable);
  return lines;
}

/// A server's words must not steer the terminal.
std::string harmless(const std::string& text) {
  const std::string quoted = Json(text).dump(-1, ' ', true, Json::error_handler_t::replace);
  return quoted.substr(1, quoted.size() - 2);
}

}  // namespace

void bots(const Arguments& arguments, const Console& console, Report& report) {
  Tally tally;
  play_all(arguments, tally);

  const std::string fatal = tally.mismatches > 0 ? "a mirror differed"
                            : tally.joined == 0  ? "a bot could not join"
                                                 : "";
  for (const auto& [kind, message] : tally.first_troubles) {
    if (kind == fatal) {
      report.error = (tally.mismatches > 0 ? kind : "no bot could join") + ": " + harmless(message);
    } else {
      console.warn(kind + ": " + harmless(message));
    }
  }
  Json json = tally_json(tally, arguments.bots.count);
  if (report.error) json["error"] = *report.error;
  report.json = json.dump() + "\n";
  if (tally.joined > 0) report.summary = tally_lines(tally, arguments.bots.count);
}

}  // namespace orrery::cli
