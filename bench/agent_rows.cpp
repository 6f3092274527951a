/// Agents, against Erlang's processes.

#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>

#include <algorithm>
#include <cstdio>
#include <numeric>
#include <random>

#include <orrery/agents/agents.hpp>

#include "resident.hpp"
#include "rows.hpp"

namespace bench {
namespace {

constexpr std::uint32_t players = 100'000;
constexpr std::uint32_t hops = 32;

struct Juggler {
  orrery::Entity next;
  std::uint64_t total = 0;
};
struct Ball {
  std::uint32_t bits = 0;  ///< Its number, and below that a byte for the hops that are left.
};
struct Serve {};

/// Who passes to whom: a random permutation.
std::vector<std::uint32_t> partners() {
  std::vector<std::uint32_t> next(players);
  std::iota(next.begin(), next.end(), 0);
  std::ranges::shuffle(next, std::mt19937{1});
  return next;
}

/// signals.escript in a process of its own.
class Erlang {
 public:
  explicit Erlang(unsigned schedulers) {
    int requests[2];
    int answers[2];
    if (pipe2(requests, O_CLOEXEC) != 0 || pipe2(answers, O_CLOEXEC) != 0)
      throw std::runtime_error{"no pipes"};
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, requests[0], STDIN_FILENO);
    posix_spawn_file_actions_adddup2(&actions, answers[1], STDOUT_FILENO);
    setenv("ERL_FLAGS", ("+S " + std::to_string(schedulers)).c_str(), 1);
    const char* arguments[] = {"escript", ORRERY_SOURCE_DIR "/bench/signals.escript", nullptr};
    if (posix_spawnp(&child_, arguments[0], &actions, nullptr, const_cast<char**>(arguments), environ) != 0)
      child_ = 0;
    posix_spawn_file_actions_destroy(&actions);
    close(requests[0]);
    close(answers[1]);
    to_ = fdopen(requests[1], "w");
    from_ = fdopen(answers[0], "r");
    if (!is_there()) return;
    for (const std::uint32_t next : partners()) std::fprintf(to_, "%u ", next);
    std::fputc('\n', to_);
  }
  Erlang(const Erlang&) = delete;
  Erlang& operator=(const Erlang&) = delete;
  ~Erlang() {
    std::fclose(to_);
    std::fclose(from_);
    if (is_there()) waitpid(child_, nullptr, 0);
  }

  bool is_there() const { return child_ != 0; }
  std::uint64_t ask(const char* command) {
    std::fprintf(to_, "%s %u\n", command, hops);
    std::fflush(to_);
    char line[32];
    if (!std::fgets(line, sizeof line, from_)) throw std::runtime_error{"Erlang gave no answer"};
    return std::stoull(line);
  }
  Contender contender(std::string name) {
    return {std::move(name), [this] { ask("play"); }, [this] { return ask("digest"); }};
  }

 private:
  pid_t child_ = 0;
  std::FILE* to_ = nullptr;
  std::FILE* from_ = nullptr;
};

/// Each agent is given a ball, adds each ball that it gets to its total, and passes it on.
class Juggling {
 public:
  Juggling(unsigned threads, std::optional<std::uint32_t> rounds) : workers_(threads), world_(game(rounds)) {
    agents_ = world_.spawn_many(players, Juggler{});
    for (std::size_t at = 0; const std::uint32_t next : partners())
      world_.set(agents_[at++], Juggler{agents_[next]});
    world_.step();
    // One round serves, and one more makes each hop.
    ticks_ = hops / rounds.value_or(orrery::default_agent_rounds) + 1;
  }

  Contender contender(std::string name) {
    const auto play = [this] {
      orrery::send(world_, {agents_[0]}, Serve{});
      workers_.run([&] {
        for (std::uint32_t tick = 0; tick < ticks_; ++tick) world_.step();
      });
    };
    const auto digest = [this] {
      std::uint64_t sum = 0;
      for (const orrery::Entity agent : agents_)
        sum = (sum * 31 + world_.get<Juggler>(agent).total) & 0xffffffff;
      return sum;
    };
    return {std::move(name), play, digest};
  }

 private:
  static orrery::Game game(std::optional<std::uint32_t> rounds) {
    orrery::Game game;
    orrery::add_agents(game, rounds);
    orrery::entity_agent<Juggler>(game)
        .on([](orrery::Self& self, const Serve&) {
          self.world().each([&](orrery::Entity agent, orrery::With<Juggler>) {
            self.send(agent, Ball{agent.index << 8 | hops});
          });
        })
        .on([](orrery::Self& self, Juggler& juggler, const Ball& ball) {
          juggler.total += ball.bits;
          if ((ball.bits & 255) > 1) self.send(juggler.next, Ball{ball.bits - 1});
        });
    return game;
  }

  orrery::Workers workers_;
  orrery::World world_;
  std::vector<orrery::Entity> agents_;
  std::uint32_t ticks_;
};

/// With `timers`, each sleeps until a time that never comes here.
orrery::World idlers(std::size_t count, bool timers) {
  orrery::Game game;
  orrery::entity_agent<Juggler>(game)
      .on([](orrery::Self&, const Serve&) {})
      .on_start([timers](orrery::Self& self) {
        if (timers) self.after(1e6, Serve{});
      });
  orrery::World world{game};
  world.spawn_many(count, Juggler{});
  for (int tick = 0; tick < 2; ++tick) world.step();
  return world;
}

double bytes_an_idler(bool timers) {
  constexpr std::size_t count = 1'000'000;
  const double before = resident_bytes();
  const orrery::World world = idlers(count, timers);
  return (resident_bytes() - before) / count;
}

}  // namespace

void signal_agents(Report& report) {
  Erlang one{1};
  const Figure process{one.is_there() ? "Erlang, hibernating" : "its own state",
                       static_cast<double>(one.is_there() ? one.ask("bytes") : sizeof(Juggler))};
  report.bytes("Bytes an idle agent, with its entity and 16 bytes of state", bytes_an_idler(false), process,
               Must{256});
  report.bytes("The same, asleep on a timer", bytes_an_idler(true), process, Must{256});

  orrery::World many = idlers(players, true);
  orrery::World single = idlers(1, true);
  const Figures idle =
      race({1, 21, 1000}, {{"Orrery", [&] { many.step(); }}, {"with one agent", [&] { single.step(); }}});
  report.time("A tick with 100,000 agents asleep on timers", idle["Orrery"], idle["with one"]);

  if (!one.is_there())
    return report.note("The rows of signals were skipped: install Erlang, such as Debian's erlang-base.");
  const unsigned cores = orrery::Workers{}.threads();
  Erlang all{cores};
  Juggling alone{1, {}};
  Juggling together{cores, {}};
  Juggling stored{cores, 1};
  const Figures times =
      race({players * hops, 5, 1, Clock::wall},
           {alone.contender("alone"), together.contender("together"), stored.contender("stored"),
            one.contender("Erlang, one scheduler"), all.contender("Erlang, all cores")});
  report.time("A signal among 100,000 agents, on all cores", times["together"], times["Erlang"],
              Must{3, true});
  report.time("The same on one thread", times["alone"], times["Erlang, one"], Must{3, true});
  report.time("The same on all cores, with one round a tick", times["stored"], times["Erlang"],
              Must{3, true});
}

}  // namespace bench
