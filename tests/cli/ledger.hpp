#pragma once

#include <algorithm>
#include <atomic>
#include <deque>
#include <thread>

#include <orrery/net/client.hpp>

#include "cli/program.hpp"
#include "core/schema/binary.hpp"
#include "server/ledger_game.hpp"

namespace orrery::test {

inline Address address_of(Process& server) {
  const std::string line = server.first_line();
  if (line.find("ws://") == std::string::npos)
    throw std::runtime_error{"it did not start: " + server.wait().err};
  return parse_address(line.substr(line.find("ws://")));
}

/// Plays the ledger game on a thread of its own, and knows what its tally must be.
class LedgerBot {
 public:
  /// With `rooms`, it moves among them.
  LedgerBot(std::vector<Address> nodes, const Join& join, std::vector<std::string> rooms = {})
      : client(nodes.front(), join,
               {.types = ledger_types(),
                .other_nodes = {nodes.begin() + 1, nodes.end()},
                .timeout = patience,
                .reconnect_for = patience}),
        rooms_(std::move(rooms)),
        thread_([this](const std::stop_token& stop) { play(stop); }) {}

  std::uint64_t durable() const { return durable_; }
  bool has_failed() const { return has_failed_; }
  /// Waits until all that it sent is durable. The members below may then be read.
  void finish() {
    thread_.request_stop();
    thread_.join();
  }

  Client client;
  Tally expected;
  std::string failure;

 private:
  static constexpr std::chrono::seconds patience{120};

  void play(const std::stop_token& stop) try {
    using namespace std::chrono_literals;
    Random random{hash_text(client.seating().player)};
    std::uint64_t sent = 0;
    std::optional<std::chrono::steady_clock::time_point> deadline;
    while (!stop.stop_requested() || durable_ < sent || !client.is_connected()) {
      if (stop.stop_requested()) {
        deadline = deadline.value_or(std::chrono::steady_clock::now() + patience);
        if (std::chrono::steady_clock::now() > *deadline)
          throw std::runtime_error{"its inputs never became durable"};
      } else if (sent < durable_ + 200) {
        if (!rooms_.empty() && random.chance(0.05F))
          client.send(Go{rooms_[random.below(static_cast<std::uint32_t>(rooms_.size()))]});
        const std::uint32_t amount = 1 + random.below(1000);
        sent = client.send(Add{amount});
        expected.add(amount);
      }
      if (client.update(50ms) && client.progress().applied < durable_)
        throw std::runtime_error{"an input that was confirmed is lost"};
      durable_ = client.progress().durable;
    }
  } catch (const std::exception& error) {
    failure = error.what();
    has_failed_ = true;
  }

  std::vector<std::string> rooms_;
  std::atomic<std::uint64_t> durable_ = 0;
  std::atomic<bool> has_failed_ = false;
  std::jthread thread_;
};

/// Waits until each bot has had this many more inputs confirmed.
inline void await_progress(const std::deque<LedgerBot>& bots, std::uint64_t inputs) {
  std::vector<std::uint64_t> wanted(bots.size());
  std::ranges::transform(bots, wanted.begin(), [&](const LedgerBot& bot) { return bot.durable() + inputs; });
  const auto deadline = std::chrono::steady_clock::now() + std::chrono::seconds{150};
  for (std::size_t at = 0; at < bots.size(); ++at) {
    while (bots[at].durable() < wanted[at] && !bots[at].has_failed()) {
      ASSERT_LT(std::chrono::steady_clock::now(), deadline) << "bot " << at << " is stuck";
      std::this_thread::sleep_for(std::chrono::milliseconds{10});
    }
  }
}

inline void expect_exact_tallies(std::deque<LedgerBot>& bots) {
  for (LedgerBot& bot : bots) {
    bot.finish();
    ASSERT_EQ(bot.failure, "");
    const Tally tally = bot.client.world().get<Tally>(bot.client.player());
    EXPECT_EQ(tally.count, bot.expected.count);
    EXPECT_EQ(tally.trail, bot.expected.trail);
    EXPECT_EQ(count_of<Item>(bot.client.world()), 3U);
  }
}

}  // namespace orrery::test
