/// The CPU time of a real server, on sockets, against a Colyseus server with the same game and inputs.

#include <algorithm>
#include <chrono>
#include <cmath>
#include <format>
#include <future>
#include <set>
#include <thread>

#include <orrery/net/client.hpp>

#include "../rows.hpp"
#include "chase.hpp"
#include "child.hpp"
#include "cli/open_files.hpp"

namespace bench {
namespace {

using namespace network;
using namespace std::chrono_literals;
using Time = std::chrono::steady_clock;

constexpr int bot_count = 500;
constexpr int tick_ms = 1000 / ticks_a_second;
constexpr int seconds_a_sample = 2;
constexpr int rounds_a_sample = seconds_a_sample * ticks_a_second;
constexpr int samples = 7;
constexpr int settling_seconds = 30;

Aim aim_of(int label, int round) {
  const auto on = [=](int axis) {
    return static_cast<float>(40 * std::sin(label + axis + round * (0.005 + 0.001 * ((label + axis) % 7))));
  };
  return {on(0), on(1), on(2)};
}

/// What bench/colyseus/bots.ts does.
class Bots {
 public:
  int join(std::uint16_t port) {
    const orrery::ClientOptions options{.types = {&orrery::type_of<Position>(), &orrery::type_of<Label>()}};
    std::set<std::string> rooms;
    const auto connect = [&](int label) {
      return orrery::Client{{"127.0.0.1", port}, {.name = std::to_string(label)}, options};
    };
    // Each waits for a tick, so a room's worth join at once.
    for (int label = 0; label < bot_count;) {
      std::vector<std::future<orrery::Client>> joining;
      while (joining.size() < room_capacity)
        joining.push_back(std::async(std::launch::async, connect, label++));
      for (auto& bot : joining) rooms.insert(bots_.emplace_back(bot.get()).seating().room);
    }
    return static_cast<int>(rooms.size());
  }

  /// Takes the updates that came between two samples.
  void catch_up() {
    for (orrery::Client& bot : bots_) take_updates(bot);
  }

  int play(int rounds) {
    const Time::time_point start = Time::now();
    int updates = 0;
    for (int i = 0; i < rounds; ++i, ++round_) {
      for (int label = 0; label < bot_count; ++label) {
        std::this_thread::sleep_until(start + 1ms * (i * tick_ms + label * tick_ms / bot_count));
        updates += take_updates(bots_[label]);
        bots_[label].send(aim_of(label, round_));
      }
    }
    return updates;
  }

  int settle(int seconds) {
    for (const auto deadline = Time::now() + 1s * seconds;; std::this_thread::sleep_for(1ms * tick_ms)) {
      catch_up();
      const auto arrived = std::ranges::count_if(bots_, [this](const auto& bot) { return has_arrived(bot); });
      if (arrived == bot_count || Time::now() > deadline) return static_cast<int>(arrived);
    }
  }

 private:
  static int take_updates(orrery::Client& bot) {
    int updates = 0;
    while (bot.update()) ++updates;
    return updates;
  }

  bool has_arrived(const orrery::Client& bot) const {
    std::uint32_t arrived = 0;
    bot.world().each([&](const Position& at, const Label& label) {
      const Aim aim = aim_of(label.number, round_ - 1);
      arrived += std::max({std::abs(at.x - aim.x), std::abs(at.y - aim.y), std::abs(at.z - aim.z)}) < 0.001F;
    });
    return arrived == room_capacity;
  }

  std::vector<orrery::Client> bots_;
  int round_ = 0;
};

}  // namespace

void serve_bots(Report& report) {
  orrery::cli::allow_most_open_files();
  Child our_server{{ORRERY_BENCH_SERVER}};
  Child peer_server{colyseus("server.ts")};
  Bots our_bots;
  Child peer_bots{colyseus("bots.ts")};
  const int rooms = bot_count / room_capacity;
  if (peer_bots.ask(std::format("join {}", peer_server.ask("port"))) != rooms ||
      our_bots.join(static_cast<std::uint16_t>(our_server.ask("port"))) != rooms) {
    throw std::runtime_error{"the bots did not fill 50 rooms"};
  }

  const std::string sample = std::format("play {}", rounds_a_sample);
  peer_bots.ask(sample);  // For its compiler to finish.
  double our_updates = 0;
  double peer_updates = 0;
  const Figures figures = race({.units = seconds_a_sample, .samples = samples},
                               {{.name = "Orrery",
                                 .work = [&] { our_updates += our_bots.play(rounds_a_sample); },
                                 .prepare = [&] { our_bots.catch_up(); },
                                 .clock = [&] { return our_server.cpu_nanoseconds(); }},
                                {.name = "Colyseus",
                                 .work = [&] { peer_updates += peer_bots.ask(sample); },
                                 .clock = [&] { return peer_server.cpu_nanoseconds(); }}});
  if (our_bots.settle(settling_seconds) != bot_count ||
      peer_bots.ask(std::format("settle {}", settling_seconds)) != bot_count) {
    throw std::runtime_error{"some bots ended with other positions"};
  }
  report.time("Server CPU a second, 500 bots in 50 rooms at 20 Hz", figures["Orrery"], figures["Colyseus"],
              Must{0.5});
  const double inputs = 1.0 * (samples + 1) * rounds_a_sample * bot_count;
  report.note(std::format("For each input, a bot got {:.2f} updates from Orrery and {:.2f} from Colyseus.",
                          our_updates / inputs, peer_updates / inputs));
  if (std::max(our_updates, peer_updates) > 1.1 * inputs) {
    report.note(
        "The bots fell behind, so the servers' row is not valid. Run it on a machine with two idle cores.");
  }
}

void network_rows(Report& report) {
  if (!colyseus_is_installed()) {
    return report.note("The network's rows were skipped: they need `npm install` in bench/colyseus.");
  }
  encode_moves(report);
  serve_bots(report);
}

}  // namespace bench
