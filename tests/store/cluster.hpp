#pragma once

#include <list>

#include "store/tokens.hpp"

namespace orrery::test {

/// Two nodes to begin with, all in this process.
class Nodes : public testing::Test {
 public:
  Member& start(const Game& rules, StoreOptions options = {.node = patient}) {
    return members.emplace_back(location, rules, std::move(options));
  }
  void stop(const Member& member) {
    members.remove_if([&](const Member& one) { return &one == &member; });
  }
  /// Steps every node until it holds.
  bool until(FunctionRef<bool()> holds) {
    return eventually([&] {
      for (Member& member : members) {
        member.commons.poll();
        EXPECT_THAT(member.host.step(), testing::IsEmpty());
      }
      return holds();
    });
  }
  World* find(const std::string& name) {
    for (Member& member : members) {
      if (World* world = member.host.find(name)) return world;
    }
    return nullptr;
  }
  std::vector<std::string> heard(const std::string& name) {
    return find(name) ? find(name)->resource<Heard>().lines : std::vector<std::string>{};
  }
  bool hears(const std::string& name, std::size_t lines) {
    return until([&] { return heard(name).size() >= lines; });
  }
  static void order(Member& member, const std::string& world, const Order& what) {
    ASSERT_TRUE(member.host.input(world, what));
  }
  /// Until no node has it.
  void give_up(Member& member, const std::string& world) {
    ASSERT_TRUE(until([&] {
      member.commons.unload(world);
      member.ahead += std::chrono::seconds{member.host.find(world) ? 0 : 1};
      member.store.flush();
      return query(location, "SELECT count(*) FROM orrery_claims WHERE world = '" + world + "'") == "0;" &&
             !member.host.find(world);
    }));
  }

  std::string location = new_postgres_store();
  Game game = talking_game();
  std::list<Member> members;
  Member& a = start(game);
  Member& b = start(game);
};

}  // namespace orrery::test
