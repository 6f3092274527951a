#pragma once

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <map>
#include <string>

#include <orrery/store/store.hpp>

#include "core/schema/binary.hpp"
#include "support/databases.hpp"

namespace orrery::test {

struct Counter {
  std::uint64_t value = 0;
};

/// An input.
struct Deposit {
  std::uint64_t number = 0;
};

/// A resource: every deposit, in order.
struct Ledger {
  std::vector<std::uint64_t> numbers;
};

/// Edits, spawns and despawns on every tick, and takes deposits.
inline Game counting_game() {
  Game game;
  game.on_start([](World& world) {
    world.spawn_many(20, Counter{world.seed()});
    world.set_resource(Ledger{});
  });
  game.system("count", [](Counter& counter, const Tick& tick) { counter.value += tick.number; });
  game.system("replace", [](World& world, Events<Deposit> deposits) {
    world.despawn(world.entities(world.game().query<With<Counter>>()).front());
    world.spawn(Counter{});
    for (const Deposit& deposit : deposits)
      world.patch_resource([&](Ledger& ledger) { ledger.numbers.push_back(deposit.number); });
  });
  return game;
}

/// The hash of a world that no store has seen.
inline std::uint64_t straight_hash(const Game& game, std::uint64_t tick, std::uint64_t seed = 0) {
  World world{game, {.seed = seed}};
  while (world.tick() < tick) world.step();
  return world.hash();
}

/// One life of a process: a host and its store. Its clocks stand still unless the test moves them, so only
/// the test decides what a commit holds.
struct Process {
  Process(const std::string& location, Game rules, StoreOptions options = {},
          WallTime start = WallTime{std::chrono::years{50}})
      : game(std::move(rules)),
        wall_time(start),
        host({.threads = 2, .clock = [this] { return time; }, .wall_clock = [this] { return wall_time; }}),
        store(location, host, game, with_notices(std::move(options))) {}

  /// Loads it, or else creates it.
  World& world(const std::string& name = "w0", std::uint64_t seed = 0) {
    World* loaded = host.load(name);
    return loaded ? *loaded : host.create(name, game, {.seed = seed});
  }
  /// Flushes after each tick.
  void run_to(std::uint64_t tick) {
    for (store.flush(); host.worlds()[0].tick() < tick; store.flush())
      ASSERT_THAT(host.step(), testing::IsEmpty());
  }
  void wait(std::chrono::seconds span) {
    time += span;
    wall_time += span;
    store.poll();
  }

  Game game;
  Host::Clock::time_point time;
  WallTime wall_time;
  std::vector<std::string> notices;
  Host host;
  Store store;

 private:
  StoreOptions with_notices(StoreOptions options) {
    options.on_notice = [this](const std::string& notice) { notices.push_back(notice); };
    return options;
  }
};

/// The name and a hash of everything under a folder, but for the memory that SQLite's connections share.
inline std::map<std::string, std::uint64_t> contents(const std::filesystem::path& folder) {
  std::map<std::string, std::uint64_t> files;
  for (const auto& entry : std::filesystem::recursive_directory_iterator{folder}) {
    if (!entry.path().string().ends_with("-shm"))
      files[entry.path().lexically_relative(folder)] =
          entry.is_regular_file() ? hash_text(read_file(entry)) : 0;
  }
  return files;
}

/// Matches a call that throws an `Error` with this code, and all these words in its message.
template <class... Words>
auto fails_with(Code code, const Words&... words) {
  return testing::Throws<Error>(testing::AllOf(
      testing::Property(&Error::code, code), testing::Property(&Error::what, testing::HasSubstr(words))...));
}

/// "start 0-10", for each epoch.
inline std::vector<std::string> epochs_in(const std::string& location, const std::string& world = "w0") {
  std::vector<std::string> lines;
  for (const Epoch& epoch : Archive{location}.epochs(world))
    lines.push_back(to_string(epoch.cause) + " " + std::to_string(epoch.first_tick) + "-" +
                    std::to_string(epoch.last_tick));
  return lines;
}

inline void expect_sound(const std::string& location) {
  EXPECT_THAT(Archive{location}.verify().problems, testing::IsEmpty());
}

inline void expect_replays(const std::string& location, const Game& game) {
  Archive archive{location};
  for (const std::string& world : archive.names()) {
    for (const Replay& replay : archive.replay(world, game)) {
      const Replay::Difference found = replay.difference.value_or(Replay::Difference{});
      EXPECT_FALSE(replay.difference)
          << world << " at tick " << found.tick << ": " << found.type << " " << found.error;
    }
  }
}

/// Runs on both databases.
class StoreTest : public testing::TestWithParam<Backend> {
 public:
  /// A store that holds what a crash would leave now.
  std::string after_a_crash() const {
    const std::string copy = new_store(GetParam(), dir);
    Archive{location}.copy_to(copy);
    return copy;
  }

  TempDir dir;
  std::string location = new_store(GetParam(), dir);
  Game game = counting_game();
};

#define ORRERY_STORE_SUITE(Suite)                                                          \
  using Suite = StoreTest; /* NOLINT(bugprone-macro-parentheses): it is a name */          \
  INSTANTIATE_TEST_SUITE_P(On, Suite, testing::Values(Backend::sqlite, Backend::postgres), \
                           testing::PrintToStringParamName{})

}  // namespace orrery::test
