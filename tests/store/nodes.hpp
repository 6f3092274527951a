#pragma once

#include <thread>

#include "store/commons.hpp"
#include "store/fixture.hpp"

namespace orrery::test {

/// No busy machine gets such a node replaced.
inline constexpr NodeOptions patient{.takeover = Seconds{300}};

/// Asks again and again, for up to a minute.
inline bool eventually(FunctionRef<bool()> holds) {
  const auto deadline = std::chrono::steady_clock::now() + std::chrono::minutes{1};
  while (!holds()) {
    if (std::chrono::steady_clock::now() > deadline) return false;
    std::this_thread::sleep_for(std::chrono::milliseconds{2});
  }
  return true;
}

/// A host and its store on the real clocks, which a test may put forward. Each question waits for its answer.
struct Member {
  Member(const std::string& location, const Game& game, StoreOptions options = {.node = patient})
      : host({.threads = 1,
              .clock = [this] { return Host::Clock::now() + ahead; },
              .wall_clock = [this] { return WallTime::clock::now() + ahead; }}),
        store(location, host, game, with_notices(std::move(options))),
        commons(store::commons_of(store)) {}

  store::Place locate(const std::string& world) {
    return answer<store::Place>([&](auto done) { commons.locate(world, done); });
  }
  bool reserve(const std::string& world) {
    return answer<bool>([&](auto done) { commons.reserve(world, done); });
  }
  store::PlayerRecord find_player(const std::string& id) {
    return answer<store::PlayerRecord>([&](auto done) { commons.find_player(id, done); });
  }
  store::PlayerRecord claim_player(const std::string& id, const std::string& room,
                                   const std::string& session) {
    return answer<store::PlayerRecord>([&](auto done) { commons.claim_player(id, room, session, done); });
  }

  std::chrono::seconds ahead{};
  std::vector<std::string> notices;
  Host host;
  Store store;
  store::Commons& commons;

 private:
  template <class T, class Ask>
  T answer(Ask ask) {
    std::optional<T> given;
    ask([&](T value) { given = std::move(value); });
    eventually([&] { return commons.poll(), given.has_value(); });
    return given.value();
  }

  StoreOptions with_notices(StoreOptions options) {
    options.on_notice = [this](const std::string& notice) { notices.push_back(notice); };
    return options;
  }
};

}  // namespace orrery::test
