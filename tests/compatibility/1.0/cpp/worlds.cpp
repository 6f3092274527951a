#include <cmath>

#include <orrery/agents/agents.hpp>
#include <orrery/physics/physics.hpp>
#include <orrery/render/png.hpp>
#include <orrery/render/renderer.hpp>
#include <orrery/render/wgpu.hpp>
#include <orrery/render/window.hpp>
#include <orrery/scene/compare.hpp>
#include <orrery/scene/hierarchy.hpp>
#include <orrery/scene/inspect.hpp>
#include <orrery/scene/prefabs.hpp>
#include <orrery/scene/scene_load.hpp>
#include <orrery/scene/transforms.hpp>

#include "show.hpp"

using namespace orrery;

struct Shop {
  int stock = 0;
};
struct Buyer {
  Entity shop;
  bool served = false;
};
struct Buy {};
struct Answer {
  bool sold = false;
};
struct Camper {
  bool warm = false;
  int wood = 0;
};
struct Wind {
  glm::vec3 speed;
};

void use_scenes() {
  Game game;
  const auto assets = std::make_shared<Assets>();
  game.provide(assets);
  add_hierarchy(game);
  add_prefab(game, "Crate", Transform{}, Drawn{.model = shapes::box, .tint = {1, 0, 0, 1}});
  const Scene yard = Scene::parse(game, R"({"entities": [{"name": "Cart", "prefab": "Crate",
    "children": [{"name": "Lamp", "components": {"Transform": {"position": [2, 0, 0]}}}]}]})");

  World world{game};
  yard.spawn(world);
  const Entity cart = find_named(world, "Cart");
  const Entity lamp = find_named(world, "Cart/Lamp");
  world.set(cart, Transform{.position = {1, 0, 0}, .scale = glm::vec3{2}});
  world.step();
  show("hierarchy", path_of(world, lamp), world.get<WorldTransform>(lamp).matrix[3].x,
       world.get<Children>(cart).entities.size(), world.get<Parent>(lamp).entity == cart);

  Scene::of(world, {yard}).save("yard.json");
  for (const Difference& difference : compare(yard, Scene::load(game, "yard.json")))
    show("difference", difference.name, difference.component, difference.field);
  show("background", SceneLoad{game, "yard.json"}.get().size(), assets->start_loading({"box"}).get().size());

  const Handle load = spawn_prefab(world, "Crate", Name{"Load"});
  set_parent(world, load, cart, Keep::world_pose);
  show("prefab", world.get<Transform>(load).scale.x, world_matrix(world, load)[3].x,
       inspect(world, *assets).triangles);
  despawn_tree(world, cart);
  show("assets", world.size(), assets->load("sphere") == shapes::sphere, assets->reference(shapes::plane));
}

void use_agents() {
  Game game;
  entity_agent<Shop>(game)
      .supervise({.policy = Policy::resume, .max_restarts = 1, .calm_seconds = 1, .back_off_seconds = 1})
      .mailbox(16)
      .on([](Self& self, Shop& shop, const Buy&) { self.reply(Answer{shop.stock-- > 0}); });
  entity_agent<Buyer>(game)
      .on_start([](Self& self) { self.request(self.get<Buyer>().shop, Buy{}, 2.0); })
      .on([](Self& self, const Answer& answer) { self.edit<Buyer>().served = answer.sold; });
  entity_agent<Camper>(game)
      .action({.name = "gather", .effects = {"wood += 1"}, .cost = 2, .seconds = 0.1})
      .action({.name = "light",
               .needs = {"wood >= 2"},
               .effects = {"wood -= 2", "warm"},
               .run = [](Self&) { return Progress::done; }})
      .goal({.name = "be warm", .wants = {"warm"}, .priority = 1});
  add_timers(game);

  World world{game};
  const Entity shop = world.spawn(Shop{1});
  const std::vector<Entity> buyers = world.spawn_many(2, Buyer{.shop = shop});
  const Entity camper = world.spawn(Camper{});
  world.step();
  const PlanView plan = inspect_agent(world, camper)->plan;
  show("agents", world.get<Buyer>(buyers[0]).served, world.get<Buyer>(buyers[1]).served);
  show("plan", plan.goal, plan.cost, plan.steps.size(), plan.steps.back().action);
  send(world, {.entity = shop}, Buy{});
  emit_after(world, 1, Answer{true});
  while (world.events<Answer>().empty()) world.step();
  show("later", world.tick(), world.get<Camper>(camper).warm, world.get<Shop>(shop).stock);
}

void use_physics() {
  Game game;
  add_physics(game, {.step_rate = 60});
  World world{game};
  world.set_resource(Gravity{.acceleration = {0, -10, 0}});
  const Entity floor = world.spawn(Body{.motion = Motion::fixed}, Transform{.scale = {40, 1, 40}});
  const Entity ball =
      world.spawn(Body{.collider = Collider::sphere, .mass = 2, .friction = 1, .reports_contacts = true},
                  Transform{.position = {0, 3, 0}}, Force{.linear = {0, -1, 0}});
  const Entity hero = world.spawn(Character{.walk = {1, 0, 0}}, Transform{.position = {5, 1.5F, 0}});
  const Entity hook = world.spawn(Body{.motion = Motion::fixed, .collider = Collider::none},
                                  Transform{.position = {-5, 9, 0}});
  const Entity weight = world.spawn(Body{}, Transform{.position = {-5, 8, 0}});
  world.spawn(BodyPart{.size = glm::vec3{0.5F}}, Transform{}, Parent{weight});
  world.spawn(Joint{.kind = JointKind::distance, .body = weight, .other = hook, .min = 0, .max = 3});

  world.step({Impulse{.body = ball, .linear = {0, -2, 0}}});
  bool landed = false;
  while (world.tick() < 180) {
    world.step();
    for (const ContactEvent& event : world.events<ContactEvent>())
      landed |= event.touch == Touch::began && event.other == floor;
  }
  const auto place = [&](Entity entity) { return glm::round(world.get<Transform>(entity).position); };
  show("bodies", landed, is_awake(world, ball), place(ball).y, place(weight).y, physics_usage(world).joints);
  show("character", place(hero).x, world.get<Footing>(hero).ground == floor,
       std::round(world.get<orrery::Velocity>(hero).linear.x));
  const Space space{world};
  show("space", space.cast_ray({0, 10, 0}, {0, -1, 0})->body == ball,
       space.cast_ray({0, 10, 0}, {0, -1, 0}, {.reach = 50, .ignore = ball})->body == floor,
       space.overlap({.collider = Collider::box, .pose = {.position = {0, 0.6F, 0}}}).size());
}

void use_drawing() {
  Game game;
  add_gpu_results(game);
  add_pass(game, ComputePass{.name = "blow.wgsl", .source = R"(
    fn update(i: u32) {
      if (instances[i].flags & flag_owns_transform) != 0u && tag_of(instances[i]) == 3u {
        instances[i].position += parameters.speed * frame.dt;
        set_tint(i, tint_of(instances[i]).bgra);
      }
    })"}
                     .with([](const Snapshot& world) { return world.resource<Wind>(); }));
  World world{game};
  world.set_resource(Wind{{60, 0, 0}});
  world.set_resource(Light{.direction = {0, -1, 0}});
  const Entity leaf =
      world.spawn(Transform{.position = {0, 9, 0}}, Drawn{}, GpuOwned{.tint = true, .tag = 3});
  const Entity crate = world.spawn(Transform{}, Drawn{.tint = {1, 0, 0, 1}, .unlit = true});

  Renderer renderer{std::make_shared<Assets>()};
  const WorldId shown = renderer.add_world();
  const TargetId image = renderer.add_image(32, 32);
  renderer.add_view({.world = shown,
                     .target = image,
                     .tile = Tile{.x = 0, .y = 0, .width = 32, .height = 32},
                     .camera = Camera{.eye = {0, 0, 5}, .target = {0, 0, 0}, .orthographic_height = 2},
                     .shadows = false});
  for (; world.tick() <= 2; world.step()) {
    renderer.update(shown, world.light_snapshot());
    renderer.frame();
  }
  const Image picture = renderer.read(image);
  const std::size_t middle = 4 * (16 * 32 + 16);
  write_png(picture, "crate.png");
  show("picture", picture.width, +picture.rgba[middle], +picture.rgba[middle + 1],
       renderer.pick(image, 16, 16).entity == crate, renderer.stats().instances);
  const Readback copy = renderer.read_back(shown);
  world.step({copy.results()});
  show("pass", std::round(world.get<Transform>(leaf).position.x), copy.records().size(), sizeof(Instance),
       wgpu_handles(renderer, shown).size);
  show("tiles", TileGrid{64}.width(), TileGrid{64}.height(),
       throws(Code::unavailable, [] { const Window window{"None", 64, 64}; }));
}
