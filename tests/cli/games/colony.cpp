// A game that founds worlds, has odd names and notes, and takes a script from rules.lua where there is one.

#include <cstdlib>
#include <filesystem>
#include <thread>

#include <orrery/agents/agents.hpp>
#include <orrery/core/notes.hpp>
#include <orrery/host/agent_links.hpp>
#include <orrery/host/measures.hpp>
#include <orrery/host/players.hpp>
#include <orrery/host/rates.hpp>
#include <orrery/host/requests.hpp>
#include <orrery/main.hpp>
#include <orrery/scene/prefabs.hpp>
#include <orrery/script/script.hpp>

using namespace orrery;

struct Charter {
  std::uint32_t found_at = 0;
  bool clumsy = false;
  bool tangled = false;
  bool thirsty = false;
};

enum class Trade : std::uint8_t { farmer, smith };

struct Settler {
  Trade trade = Trade::farmer;
  std::uint8_t age = 20;
  Entity friend_of = {};
  std::vector<glm::vec2> route = {};
  std::optional<float> debt = {};
};

struct Granary {
  std::uint64_t grain = 0;
};
struct Harvest {
  int sacks = 1;
};
struct Juggler {};
struct Digger {};
struct Dig {};
struct Well {};

namespace {

void add_notes(Game& game) {
  annotate<Charter>(game, {.role = Role::parameters, .fields = {{.name = "found_at", .max = 1000}}});
  annotate<Settler>(game, {.doc = "Lives here.",
                           .seen_by = SeenBy::all,
                           .fields = {{.name = "age", .doc = "In years", .min = 1, .max = 120}}});
  const std::string odd = "a */ b | <i>c</i>\n@class d\u2028\"e\" \xff";
  const Type& mood = enumeration_type("odd mood", type_of<std::uint8_t>(), {{"so|so", 0}, {odd, 1}});
  const Type& crest =
      record_type("2 */ | Crest\n", {{odd, type_of<int>()}, {"private", list_type(mood)}, {"end", mood}});
  annotate(game, crest, {.doc = "@" + odd, .seen_by = SeenBy::owner, .fields = {{odd, odd}}});
  for (const char* name : {"Entity", "string", "Components"}) game.declare(record_type(name, {}));
  add_article(game, {"guild", odd, "# Not a heading", {{"motto", odd}}});
  add_prefab(game, "Smith", Settler{Trade::smith});
  add_measure(game,
              {"grain", [](const WorldView& world) { return world.resource<Granary>().grain; }, "In store"});
  set_rates(game, {.send = 20, .snapshot = 0.5});
}

void found_worlds(World& world, Events<Message> messages) {
  const Charter charter = world.resource<Charter>();
  world.patch_resource([&](Granary& granary) { granary.grain = granary.grain * 3 + messages.size(); });
  world.patch_resource([&](Outbox& outbox) {
    if (world.name() != "w0") {
      outbox.send("w0", Harvest{});
    } else if (world.tick() == charter.found_at) {
      for (const char* name : {"w7", "outpost"}) create_world(outbox, {name});
      move_to_world(outbox, {world.spawn(Settler{})}, "outpost");
    }
  });
}

Game make_game() {
  Game game;
  game.parameters<Charter>();
  link_agents(game);
  add_notes(game);
  on_input<Harvest>(game, [](World&, Entity, const Harvest&) {});
  entity_agent<Juggler>(game)
      .on_start([](Self& self) { self.every(0.01, Harvest{}); })
      .on([](Self&, const Harvest&) { throw std::runtime_error{"dropped a ball"}; })
      .supervise({Policy::resume});
  add_work<Dig>(game, [](const Dig&, const WorkContext&) {
    std::this_thread::sleep_for(std::chrono::milliseconds{200});
    return Well{};
  });
  entity_agent<Digger>(game)
      .on_start([](Self& self) { self.start_work(Dig{}, 45); })
      .on([](Self& self, const Well&) { self.spawn({Value::of(Settler{})}); });
  game.on_start([](World& world) {
    if (world.resource<Charter>().thirsty) world.spawn(Digger{});
    world.set_resource(Granary{});
    if (world.resource<Charter>().clumsy) world.spawn(Juggler{});
    if (!world.resource<Charter>().tangled) return;
    const Entity camera = world.spawn(Camera{}, Transform{});
    world.set(camera, Parent{world.spawn(Transform{}, Parent{camera})});
  });
  game.system("found", &found_worlds);
  game.system("eat", [](Resource<Granary> granary) { granary->grain %= 1'000'003; });
  if (std::getenv("COLONY_DISORDER") != nullptr) {
    game.system("lost", [] {}).in("sistems").after("eat");
    game.system("hen", [] {}).after("egg").before("eet");
    game.system("egg", [] {}).after("hen");
  }
  if (std::filesystem::exists("rules.lua")) add_script(game, "rules.lua");
  return game;
}

}  // namespace

int main(int argc, char** argv) { return orrery::main(make_game, argc, argv); }
