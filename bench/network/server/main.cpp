/// Serves the game of chase.hpp on loopback. It prints its port, and stops at the end of its standard input.

#include <atomic>
#include <iostream>
#include <limits>
#include <thread>

#include <orrery/host/players.hpp>
#include <orrery/host/rooms.hpp>
#include <orrery/orrery.hpp>
#include <orrery/server/server.hpp>

#include "../chase.hpp"

int main() {
  using namespace bench::network;
  using namespace orrery;

  Game game;
  game.set_tick_rate(ticks_a_second);
  game.replicate<Position>();
  game.replicate<Label>();
  add_room_kind(game, {.name = "chase", .capacity = room_capacity});
  on_join(game, [](World& world, Entity player) {
    world.set(player, Label{static_cast<std::uint16_t>(std::stoi(world.get<PlayerSeat>(player).name))});
    world.set(player, Position{});
    world.set(player, Aim{});
  });
  on_input<Aim>(game, [](World& world, Entity player, const Aim& aim) { world.set(player, aim); });
  game.system("chase", [](Position& position, const Aim& aim) {
    position.x += (aim.x - position.x) / 2;
    position.y += (aim.y - position.y) / 2;
    position.z += (aim.z - position.z) / 2;
  });

  Host host;
  Server server{host, game, {.listen = {"127.0.0.1", 0}, .log = [](std::string_view) {}}};
  std::cout << server.address().port << '\n' << std::flush;
  std::atomic<bool> wanted = true;
  const std::jthread listener{[&wanted] {
    std::cin.ignore(std::numeric_limits<std::streamsize>::max());
    wanted = false;
  }};
  server.run([&wanted] { return wanted.load(); }, [](std::span<const Failure>) {});
}
