#include <fstream>
#include <thread>

#include <orrery/core/notes.hpp>
#include <orrery/host/controls.hpp>
#include <orrery/host/players.hpp>
#include <orrery/host/pool.hpp>
#include <orrery/host/profiles.hpp>
#include <orrery/host/requests.hpp>
#include <orrery/host/rooms.hpp>
#include <orrery/host/sweep.hpp>
#include <orrery/host/views.hpp>
#include <orrery/net/client.hpp>
#include <orrery/script/script.hpp>
#include <orrery/server/server.hpp>
#include <orrery/store/store.hpp>

#include "show.hpp"

using namespace orrery;
using namespace std::chrono_literals;

struct Rabbit {};
struct Warren {
  int litter = 1;
};
struct Census {
  int rabbits = 0;
};
struct Visits {
  int count = 0;
};
struct Walk {
  int steps = 0;
};
struct Place {
  float x = 0;
  float z = 0;
};
struct Wallet {
  int coins = 5;
};

void use_host() {
  Game game;
  game.parameters<Warren>();
  add_messages(game);
  game.system("breed", [](World& world) { world.spawn_many(world.resource<Warren>().litter, Rabbit{}); });
  game.system("answer", [](Events<Message> messages, Resource<Outbox> outbox) {
    for (const Message& message : messages) {
      if (!message.read<Census>()) continue;
      outbox->reply(message, Census{message.read<Census>()->rabbits + 1});
      create_world(*outbox, {.name = "burrow", .seed = 3, .parameters = {{"litter", "0"}}});
    }
  });

  Host host{HostOptions{.threads = 2, .max_made_by_rules = 4}};
  host.create("slow", game, {.seed = 1}, {.labels = {"meadow"}});
  host.create("fast", game, {.parameters = {{"litter", "4"}}},
              {.labels = {"meadow"}, .budget = {.entities = 10}, .on_failure = OnFailure::stop});
  for (const Failure& failure : host.step_until(5))
    show("failure", failure.world, failure.tick, failure.outcome == Failure::Outcome::stopped);
  host.each(labelled("meadow"),
            [](World& world) { show("world", world.name(), world.tick(), world.size()); });
  host.listen([](const Message& message) { show("message", message.from, message.read<Census>()->rabbits); });
  host.send("slow", Census{41});
  host.step();
  host.pause(all_worlds);
  const Entity rabbit = host.find("slow")->entities(game.query<With<Rabbit>>()).front();
  host.transfer({rabbit}, "slow", "burrow", Transfer::move);
  show("host", host.names().size(), host.status("fast").state == WorldState::failed,
       host.usage("burrow").entities, host.running());

  Pool pool{host.fork("slow", "twin").snapshot(), 1};
  const World taken = pool.take();
  show("pool", taken.size(), pool.ready());

  add_measure(game,
              {.name = "rabbits", .read = [](const WorldView& world) { return world.size(); }, .doc = "All"});
  add_ending(game, {.name = "crowded", .reached = [](const WorldView& world) { return world.size() >= 12; }});
  const SweepResult result =
      sweep(game, {.grid = {parse_axis("litter=1:3:2")}, .seeds = 2, .ticks = 6, .threads = 1});
  for (const SweepVariant& variant : result.variants)
    show("sweep", variant.values[0], variant.measures[0].mean, variant.tick.max, variant.endings[0]);
}

void use_script_and_store() {
  std::ofstream{"game.lua"} << R"(
    system "visit" { write = "Visits", each = function(entity, visits) visits.count = visits.count + 2 end }
    on_start(function(world) world:spawn { Visits = {} } end))";
  std::ofstream{"wrong.lua"} << "\nsystem 7";
  try {
    Game wrong;
    add_script(wrong, "wrong.lua");
  } catch (const ScriptError& error) {
    show("mistake", error.mistakes()[0].file, error.mistakes()[0].line);
  }
  Game game;
  game.declare<Visits>();
  const Script script = add_script(game, "game.lua", {.steps = 100'000});
  show("script", script.files.size(), scripts_of(game).size());

  for (int life = 0; life < 2; ++life) {
    Host host{1};
    Store store{"game.db", host, game, {.commit_every = Seconds{1}, .keep_every = 1, .snapshot_every = 4}};
    if (!host.load("lobby")) host.create("lobby", game);
    for (int tick = 0; tick < 10; ++tick) host.step();
    store.flush();
    show("durable", *store.durable_tick("lobby"));
    if (life == 1) store.rewind("lobby", {.tick = 3}, "branch");
    store.close();
  }
  Archive archive{"game.db"};
  archive.read("lobby", {.tick = 12}, game).each([](const Visits& visits) { show("stored", visits.count); });
  archive.log({.world = "lobby", .first_tick = 5, .last_tick = 5, .kinds = {LogEntry::Kind::change}},
              [](const LogEntry& entry) { show("log", entry.type, entry.field, entry.before, entry.after); });
  show("archive", archive.names().size(), archive.read("branch").tick(), archive.verify().problems.size(),
       archive.replay("lobby", game).front().difference.has_value());
}

void use_server() {
  Game game;
  game.replicate<Place>();
  annotate<Walk>(game, {.fields = {{.name = "steps", .min = -3, .max = 3}}});
  annotate<Wallet>(game, {.seen_by = SeenBy::owner});
  add_room_kind(game, {.name = "field", .capacity = 2, .when_empty = WhenEmpty::keep, .grace = Seconds{60}});
  add_profile<Wallet>(game);
  on_join(game, [](World& world, Entity player) { world.set(player, Place{}); });
  on_leave(game,
           [](World& world, Entity player) { world.patch(player, [](Wallet& wallet) { ++wallet.coins; }); });
  on_input<Walk>(game, [](World& world, Entity player, const Walk& walk) -> Refusal {
    if (walk.steps == 0) return "stand still";
    world.patch(player, [&](Place& place) { place.x += static_cast<float>(walk.steps); });
    return std::nullopt;
  });
  set_view_distance(game, 50, &type_of<Place>());
  add_control(
      game,
      {.input = "Walk", .label = "Go", .axes = {{.field = "steps", .negative = {"a"}, .positive = {"d"}}}});
  set_player_camera(game, PlayerCamera::follow);

  World room = make_room(game, {.kind = "field"}, {.seed = 1});
  room.step({player_joins("ann"), player_sends("ann", Walk{2}), player_sends("ann", Walk{0})});
  show("players", room.get<Place>(find_player(room, "ann")).x, room.events<InputRefused>()[0].reason,
       controls_of(game).bindings[0].axes[0].positive[0]);

  Host host{1};
  Server server{host,
                game,
                {.listen = {.host = "127.0.0.1", .port = 0},
                 .guests = true,
                 .limits = {.connections = 8, .handshake = 60s},
                 .title = "Field",
                 .log = [](std::string_view) {}}};
  const Address address = parse_address(to_url(server.address()));
  const std::jthread serving{[&](const std::stop_token& stop) {
    server.run([&] { return !stop.stop_requested(); }, [](std::span<const Failure>) {});
  }};
  Client client{address,
                {.kind = "field", .name = "Bo"},
                {.types = {&type_of<Place>(), &type_of<Wallet>()}, .timeout = 60s}};
  const std::uint64_t number = client.send(Walk{3});
  while (client.progress().applied < number) client.update(1s);
  show("client", client.world().get<Place>(client.player()).x,
       client.world().get<Wallet>(client.player()).coins,
       client.world().get<PlayerBadge>(client.player()).name, list_rooms(address).at(0).kind);
  client.leave();
}
