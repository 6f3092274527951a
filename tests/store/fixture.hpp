#pragma once

#include <gmock/gmock.h>
#include <gtest/gtest.h>
#include <sqlite3.h>

#include <map>
#include <string>

#include <orrery/store/store.hpp>

#include "support/files.hpp"

namespace orrery::test {

struct Counter {
  std::uint64_t value = 0;
};

/// Edits, spawns and despawns on every tick.
inline Game counting_game() {
  Game game;
  game.on_start([](World& world) { world.spawn_many(20, Counter{world.seed()}); });
  game.system("count", [](Counter& counter, const Tick& tick) { counter.value += tick.number; });
  game.system("replace", [](World& world) {
    world.despawn(world.entities(world.game().query<With<Counter>>()).front());
    world.spawn(Counter{});
  });
  return game;
}

/// Worlds w0, w1, ... from the store, or new where it has none.
class Worlds {
 public:
  Worlds(const Game& game, int count, Store* store = nullptr) {
    for (int i = 0; i < count; ++i) {
      const std::string name = "w" + std::to_string(i);
      const std::optional<StoredWorld> stored = store ? store->load(name, game) : std::nullopt;
      worlds_.push_back(stored ? stored->snapshot.fork() : World{game, {.seed = static_cast<unsigned>(i)}});
      worlds_.back().rename(name);
    }
  }

  World& operator[](std::size_t index) { return worlds_[index]; }
  std::vector<const World*> all() const {
    std::vector<const World*> pointers;
    pointers.reserve(worlds_.size());
    for (const World& world : worlds_) pointers.push_back(&world);
    return pointers;
  }
  std::vector<std::uint64_t> hashes() const {
    std::vector<std::uint64_t> hashes;
    hashes.reserve(worlds_.size());
    for (const World& world : worlds_) hashes.push_back(world.hash());
    return hashes;
  }
  /// Commits after each tick.
  Worlds& run_to(std::uint64_t tick, Store* store = nullptr) {
    while (worlds_[0].tick() < tick) {
      for (World& world : worlds_) world.step();
      if (store) store->commit(all());
    }
    return *this;
  }

 private:
  std::vector<World> worlds_;
};

/// Runs `sql` as another program would, and returns the rows as "a|b;c|d;".
inline std::string query(const std::filesystem::path& file, const std::string& sql) {
  sqlite3* database = nullptr;
  sqlite3_open(file.c_str(), &database);
  std::string rows;
  const auto append = [](void* out, int count, char** values, char**) {
    for (int i = 0; i < count; ++i)
      static_cast<std::string*>(out)->append(values[i]) += i + 1 < count ? '|' : ';';
    return 0;
  };
  EXPECT_EQ(sqlite3_exec(database, sql.c_str(), append, &rows, nullptr), SQLITE_OK)
      << sqlite3_errmsg(database);
  sqlite3_close(database);
  return rows;
}

/// The name and a hash of everything under a folder.
inline std::map<std::string, std::uint64_t> contents(const std::filesystem::path& folder) {
  std::map<std::string, std::uint64_t> files;
  for (const auto& entry : std::filesystem::recursive_directory_iterator{folder}) {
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

class StoreTest : public testing::Test {
 public:
  /// Leaves two worlds at tick 25, with snapshots at ticks 1, 11, 21 and, after a clean stop, 25.
  void fill(bool clean_stop = true) const {
    Store store{path, {.snapshot_every = 10}};
    Worlds worlds{game, 2};
    worlds.run_to(25, &store);
    if (clean_stop) store.checkpoint(worlds.all());
    store.close();
  }

  TempDir dir;
  std::string path = dir / "game.db";
  Game game = counting_game();
};

}  // namespace orrery::test
