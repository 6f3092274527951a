#include "cli/bots/bot.hpp"

#include <algorithm>
#include <deque>

#include <orrery/host/players.hpp>
#include <orrery/net/client.hpp>

#include "cli/bots/random_value.hpp"

namespace orrery::cli {
namespace {

using namespace std::chrono_literals;
using Clock = std::chrono::steady_clock;

/// How often a bot looks whether it should stop.
constexpr auto longest_wait = 100ms;
/// For the last inputs to be durable.
constexpr auto settling_time = 10s;

Client join(const BotArguments& bots, std::uint32_t number) {
  std::vector<Address> nodes = bots.nodes;
  std::ranges::rotate(nodes, nodes.begin() + static_cast<std::ptrdiff_t>(number % nodes.size()));
  return Client{nodes[0],
                {.want = bots.room ? Join::Want::named : Join::Want::any,
                 .room = bots.room.value_or(""),
                 .kind = bots.kind,
                 .name = "bot " + std::to_string(number + 1)},
                {.types = {&type_of<InputRefused>()},
                 .other_nodes = {nodes.begin() + 1, nodes.end()},
                 .ca_file = bots.ca_file.value_or("")}};
}

class Bot {
 public:
  Bot(const Arguments& arguments, std::uint32_t number, Tally& tally)
      : client_(join(arguments.bots, number)),
        random_(Random{arguments.seed}.keyed(number)),
        rate_(std::min<double>(arguments.bots.rate, client_.seating().input_rate)),
        tally_(tally) {}

  ~Bot() {
    tally_.bytes += client_.received_bytes();
    tally_.reconnections += client_.reconnections();
    tally_.seconds_in_rooms += Seconds{Clock::now() - joined_at_}.count();
  }
  Bot(const Bot&) = delete;
  Bot& operator=(const Bot&) = delete;

  void play(const std::stop_token& stop) {
    const auto period = std::chrono::duration_cast<Clock::duration>(Seconds{rate_ > 0 ? 1 / rate_ : 0});
    Clock::time_point due =
        rate_ > 0 ? Clock::now() + period * random_.below(1000) / 1000 : Clock::time_point::max();
    while (!stop.stop_requested()) {
      if (Clock::now() >= due) {
        send();
        due = std::max(due + period, Clock::now() - longest_wait);
      }
      update(std::chrono::ceil<std::chrono::milliseconds>(
          std::clamp<Clock::duration>(due - Clock::now(), 0s, longest_wait)));
    }
    for (const auto deadline = Clock::now() + settling_time;
         !not_durable_.empty() && Clock::now() < deadline;) {
      update(longest_wait);
    }
    client_.leave();
  }

 private:
  struct Sent {
    std::uint64_t number;
    Clock::time_point time;
  };

  void send() {
    const std::vector<const Type*>& types = client_.schema().inputs;
    if (types.empty() || not_durable_.size() >= Client::max_kept_inputs) return;
    const Value input = random_value(*types[random_.below(types.size())], random_, client_.player());
    const Clock::time_point now = Clock::now();
    not_applied_.push_back({client_.send(input), now});
    not_durable_.push_back(not_applied_.back());
    ++tally_.sent;
  }

  void update(std::chrono::milliseconds timeout) {
    if (!client_.update(timeout)) return;
    ++tally_.updates;
    confirm(not_applied_, client_.progress().applied, tally_.until_applied);
    confirm(not_durable_, client_.progress().durable, tally_.until_durable);
    for (const InputRefused& refusal : client_.mirror().events<InputRefused>()) {
      tally_.note(tally_.refused, "an input was refused", refusal.reason);
    }
  }

  static void confirm(std::deque<Sent>& waiting, std::uint64_t up_to, Latencies& latencies) {
    for (; !waiting.empty() && waiting.front().number <= up_to; waiting.pop_front()) {
      latencies.add(Clock::now() - waiting.front().time);
    }
  }

  Client client_;
  Clock::time_point joined_at_ = Clock::now();
  Random random_;
  double rate_;
  Tally& tally_;
  std::deque<Sent> not_applied_;
  std::deque<Sent> not_durable_;
};

}  // namespace

void play_bot(const Arguments& arguments, std::uint32_t number, const std::stop_token& stop, Tally& tally) {
  bool has_joined = false;
  try {
    Bot bot{arguments, number, tally};
    has_joined = true;
    ++tally.joined;
    bot.play(stop);
  } catch (const std::exception& failure) {
    const auto* const error = dynamic_cast<const Error*>(&failure);
    const bool differs = error != nullptr && error->code() == Code::bad_data;
    if (differs) tally.note(tally.mismatches, "a mirror differed", failure.what());
    if (!has_joined) tally.note(tally.not_joined, "a bot could not join", failure.what());
    if (has_joined && !differs) tally.note(tally.ended_early, "a bot's session ended early", failure.what());
  }
}

}  // namespace orrery::cli
