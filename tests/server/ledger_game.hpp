#pragma once

/// A game whose state shows every input that is lost, doubled or out of order.

#include <orrery/core/emit.hpp>
#include <orrery/core/notes.hpp>
#include <orrery/host/players.hpp>
#include <orrery/host/profiles.hpp>
#include <orrery/host/requests.hpp>
#include <orrery/host/rooms.hpp>
#include <orrery/scene/hierarchy.hpp>

namespace orrery::test {

struct Tally {
  friend bool operator==(const Tally&, const Tally&) = default;
  void add(std::uint32_t amount) {
    ++count;
    trail = trail * 31 + amount;
  }

  std::uint32_t count = 0;
  std::uint32_t trail = 0;
};
/// The profile. A leave adds to `visits`.
struct Savings {
  std::uint32_t total = 0;
  std::uint32_t visits = 0;
};
struct Item {
  std::uint32_t number = 0;
};
struct Table {
  std::uint8_t stake = 1;
  std::uint8_t house = 0;
};

struct Add {
  std::uint32_t amount = 0;
};
struct Go {
  std::string room;
};
struct Say {
  std::string text;
};
struct Order {
  enum class What : std::uint8_t { vanish, lock, crash };
  What what = What::vanish;
};
struct Gift {
  std::uint32_t amount = 0;
};
struct Said {
  std::string text;
};

inline std::vector<const Type*> ledger_types() {
  return {&type_of<Tally>(), &type_of<Savings>(), &type_of<Item>(), &type_of<Said>()};
}

inline Game ledger_game(const std::vector<RoomKind>& kinds = {}) {
  Game game;
  add_messages(game);
  add_hierarchy(game);
  game.parameters<Table>();
  annotate<Table>(game, {.role = Role::parameters, .fields = {{.name = "stake", .max = 9}}});
  annotate<Tally>(game, {.seen_by = SeenBy::all});
  annotate<Item>(game, {.seen_by = SeenBy::owner});
  annotate<Savings>(game, {.seen_by = SeenBy::owner});
  annotate<Said>(game, {Role::event, "", SeenBy::all});
  annotate<Add>(game, {.role = Role::input, .fields = {{.name = "amount", .max = 1'000'000}}});
  add_profile<Savings>(game);
  for (const RoomKind& kind : kinds) add_room_kind(game, kind);

  on_join(game, [](World& world, Entity player) {
    world.set(player, Tally{});
    for (std::uint32_t number = 1; number <= 3; ++number)
      set_parent(world, world.spawn(Item{number}), player);
  });
  on_leave(game,
           [](World& world, Entity player) { world.patch(player, [](Savings& own) { ++own.visits; }); });
  on_input<Add>(game, [](World& world, Entity player, const Add& add) -> Refusal {
    if (add.amount == 0) return "that adds nothing";
    world.patch(player, [&](Tally& tally) { tally.add(add.amount); });
    world.patch(player, [&](Savings& own) { own.total += add.amount; });
    return std::nullopt;
  });
  on_input<Go>(game, [](World& world, Entity player, const Go& go) {
    if (go.room != world.name())
      world.patch_resource([&](Outbox& outbox) { move_to_world(outbox, {player}, go.room); });
  });
  on_input<Say>(game, [](World& world, Entity, const Say& say) { emit(world, Said{say.text}); });
  on_input<Order>(game, [](World& world, Entity player, const Order& order) {
    if (order.what == Order::What::crash) throw std::runtime_error{"out of fuel"};
    if (order.what == Order::What::lock)
      return world.patch_resource([](RoomState& room) { room.is_locked = true; });
    emit(world, tell({player}, Said{"farewell"}));
    despawn_tree(world, player);
  });
  on_admin_input<Gift>(game, [](World& world, const Gift& gift) {
    world.each([&](Savings& savings) { savings.total += gift.amount; });
  });
  return game;
}

template <class T>
std::size_t count_of(const WorldView& world) {
  return world.count(world.game().query<With<T>>());
}

}  // namespace orrery::test
