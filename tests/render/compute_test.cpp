#include <wgpu.h>

#include <orrery/render/wgpu.hpp>
#include <orrery/scene/hierarchy.hpp>

#include "stage.hpp"
#include "support/files.hpp"

namespace orrery::test {
namespace {

using Compute = ViewStage;
using testing::AllOf;
using testing::HasSubstr;
using testing::Not;
using testing::StartsWith;
using testing::ThrowsMessage;

const ComputePass drift{"drift.wgsl", R"(
  fn update(i: u32) {
    if (instances[i].flags & flag_owns_transform) != 0u {
      instances[i].position += instances[i].velocity * frame.dt;
    }
  })"};

struct Push {
  glm::vec3 by{0.0F};
};
const ComputePass push{"push.wgsl", "fn update(i: u32) { instances[i].position += parameters.by; }"};

TEST_F(Compute, APassMovesWhatIsThenCulledAndDrawnWithNoUploadForIt) {
  world.spawn_many(1000, at({-20, 0, 0}), Drawn{shapes::box, red}, Velocity{{20, 0, 0}}, GpuOwned{});
  renderer.add_pass(id, drift);
  EXPECT_EQ(hue(seen_at(show(), 0, 0)), "other");
  EXPECT_EQ(renderer.count_visible(), 0);
  while (world.tick() < 60) world.step();
  EXPECT_EQ(hue(seen_at(show(), 0, 0)), "red");
  EXPECT_EQ(renderer.count_visible(), 1000);
  EXPECT_EQ(renderer.stats().bytes_uploaded, 12);  // Its `frame`.
}

TEST_F(Compute, APassRunsWhenTimeTheWorldOrItsParametersChange) {
  const Entity box = world.spawn(Transform{}, Drawn{});
  Push wanted{{0, 1, 0}};
  renderer.add_pass(id, push.with([&](const Snapshot&) { return wanted; }));
  const auto height_after_a_frame = [&](float blend = 1) {
    show(blend);
    return records().at(box).position.y;
  };
  EXPECT_EQ(height_after_a_frame(), 1);
  EXPECT_EQ(height_after_a_frame(), 1);
  EXPECT_EQ(renderer.stats().passes + renderer.stats().views + renderer.stats().bytes_uploaded, 0);
  world.step();
  EXPECT_EQ(height_after_a_frame(0.5F), 2);
  EXPECT_EQ(height_after_a_frame(), 3);
  wanted.by.y = 10;
  EXPECT_EQ(height_after_a_frame(), 13);
  world.spawn(Transform{}, Drawn{});
  EXPECT_EQ(height_after_a_frame(), 23);
}

TEST_F(Compute, TheCpuLeavesAloneWhatTheGpuOwns) {
  const auto spawn = [&](GpuOwned owned) {
    return world.spawn(at({1, 0, 0}), Drawn{}, Velocity{{1, 0, 0}}, owned);
  };
  const Entity all = spawn({true, true, true});
  const Entity placed = spawn({true, false, false});
  const Entity tinted = spawn({false, false, true});
  const PassId pass = renderer.add_pass(id, {"write", R"(
    fn update(i: u32) {
      instances[i].position.x += 6.0;
      instances[i].velocity.x += 6.0;
      instances[i].shear.x = 1.0;
      set_tint(i, vec4f(7, 0, 0, 1));
    })"});
  sync();
  renderer.remove(pass);
  const auto state = [&](Entity entity) {
    const Instance record = records().at(entity);
    return glm::vec3{record.position.x, record.velocity.x, record.tint().r};
  };
  world.each([](Transform& transform, Velocity& velocity, Drawn& drawn) {
    transform.position.x = velocity.linear.x = drawn.tint.r = 2;
    drawn.model = shapes::sphere;
  });
  world.patch(all, [](GpuOwned& owned) { owned.tag = 5; });
  sync();
  EXPECT_EQ(state(all), glm::vec3(7, 7, 7));
  EXPECT_EQ(state(placed), glm::vec3(7, 2, 2));
  EXPECT_EQ(state(tinted), glm::vec3(2, 2, 7));

  world.remove<Velocity>(all);
  world.set(all, Parent{tinted});
  update_hierarchy(world);
  sync();
  EXPECT_EQ(state(all), glm::vec3(7, 7, 7));
  world.remove<GpuOwned>(all);
  sync();
  EXPECT_EQ(state(all), glm::vec3(4, 0, 2));
  EXPECT_EQ(records().at(all).shear.x, 0);
}

TEST_F(Compute, ARewindOrAResetStartsFromTheWorldsValuesAgain) {
  const Entity box = world.spawn(Transform{}, Drawn{}, Velocity{{60, 0, 0}}, GpuOwned{});
  const Snapshot start = world.snapshot();
  renderer.add_pass(id, drift);
  for (const bool is_rewind : {true, false}) {
    sync();
    world.step();
    sync();
    EXPECT_FLOAT_EQ(records().at(box).position.x, 1);
    is_rewind ? world.restore(start) : world.reset(world.snapshot());
    sync();
    EXPECT_EQ(records().at(box).position.x, 0);
  }
}

TEST_F(Compute, ResultsEnterAWorldAsAnInputThatReplaysWithNoGpu) {
  game = Game{};
  add_gpu_results(game);
  world = new_world();
  const Entity parent = world.spawn(at({10, 0, 0}, glm::vec3{2}));
  const Entity root = world.spawn(Transform{}, Drawn{}, Velocity{{60, 0, 0}}, GpuOwned{});
  const Entity child = world.spawn(Transform{}, Drawn{}, Velocity{{0, 60, 0}}, GpuOwned{}, Parent{parent});
  const Entity doomed = world.spawn(Transform{}, Drawn{}, GpuOwned{});
  world.spawn(Transform{}, Drawn{});
  update_hierarchy(world);
  renderer.add_pass(id, drift);
  sync();
  world.step();
  sync();
  const Readback copy = renderer.read_back(id);
  renderer.wait();
  EXPECT_TRUE(copy.ready());

  world.despawn(doomed);
  World replayed = world.fork();
  const GpuResults results = copy.results();
  EXPECT_EQ(results.entities.size(), 3);
  world.step({Value::of(results)});
  EXPECT_FLOAT_EQ(world.get<Transform>(root).position.x, 1);
  EXPECT_LT(glm::distance(world.get<Transform>(child).position, {0, 0.5F, 0}), 1e-5F);
  replayed.step({Value::of(from_bytes<GpuResults>(to_bytes(results)))});
  EXPECT_EQ(replayed.hash(), world.hash());
}

TEST_F(Compute, ResultsPlaceAChildWhoseParentMovedToo) {
  game = Game{};
  add_gpu_results(game);
  world = new_world();
  const Entity child = world.spawn(Transform{}, GpuOwned{});
  const Entity parent = world.spawn(Transform{}, GpuOwned{});
  set_parent(world, child, parent);
  world.step({Value::of(GpuResults{{{child, at({1, 10, 0}), {}}, {parent, at({0, 10, 0}), {}}}})});
  EXPECT_EQ(world.get<Transform>(child).position, glm::vec3(1, 0, 0));
}

TEST_F(Compute, APassIsToldOfOneTickAlsoAfterTheRateChanges) {
  const Entity box = world.spawn(Transform{}, Drawn{}, Velocity{{30, 0, 0}}, GpuOwned{});
  renderer.add_pass(id, drift);
  while (world.tick() < 600) world.step();
  sync();
  world.set_tick_rate(30);
  world.step();
  sync();
  EXPECT_FLOAT_EQ(records().at(box).position.x, 1);
}

TEST_F(Compute, AParameterFunctionThatThrowsOrCallsTheRendererStopsOnlyItsPass) {
  const Entity box = world.spawn(Transform{}, Drawn{});
  std::function<void()> mischief;
  renderer.add_pass(id, push.with([&](const Snapshot&) { return mischief(), Push{{9, 0, 0}}; }));
  renderer.add_pass(id, push.with([](const Snapshot&) { return Push{{0, 1, 0}}; }));
  mischief = [&] { renderer.remove(id); };
  EXPECT_THAT([&] { show(); }, ThrowsMessage<Error>(HasSubstr("may not call the renderer")));
  mischief = [] { throw std::out_of_range{"no wind"}; };
  EXPECT_THAT([&] { show(); }, ThrowsMessage<Error>(HasSubstr("no wind")));
  EXPECT_EQ(records().at(box).position, glm::vec3(0, 1, 0));
}

TEST_F(Compute, AReadbackOutlivesItsRenderer) {
  world.spawn(at({3, 0, 0}), Drawn{});
  sync();
  const Readback copy = renderer.read_back(id);
  renderer = Renderer{assets};
  EXPECT_EQ(copy.records().at(0).position.x, 3);
}

enum class Mood : std::uint8_t { calm, wild = 9 };
struct Well {
  float depth = 0;
  glm::vec3 centre{0.0F};
};
struct Everything {
  bool on = true;
  glm::vec3 wind{1, 2, 3};
  std::int8_t small = -4;
  Mood mood = Mood::wild;
  glm::vec2 pair{5, 6};
  glm::mat3 matrix{0, 0, 0, 0, 0, 0, 0, 7, 0};
  std::array<glm::vec3, 2> corners{{{0, 0, 0}, {0, 0, 8}}};
  glm::quat turn = glm::quat::wxyz(10, 0, 0, 0);
  Entity leader;
  Entity nobody;
  std::vector<Well> wells;
};

TEST_F(Compute, ParametersArriveWhateverTheirTypesAndPadding) {
  world.spawn(at({11, 0, 0}), Drawn{});
  Everything everything;
  everything.leader = world.spawn(at({12, 0, 0}), Drawn{});
  const Entity echo = world.spawn(Transform{}, Drawn{}, GpuOwned{.tag = 1});
  const ComputePass pass{"echo", R"(
    fn update(i: u32) {
      if tag_of(instances[i]) != 1u { return; }
      var sum = 0.0;
      for (var n = 0u; n < parameters.wells_count; n++) {
        sum += parameters.wells[n].depth * parameters.wells[n].centre.z;
      }
      instances[i].position = parameters.wind * f32(parameters.on);
      instances[i].scale = vec3f(f32(parameters.small), f32(parameters.mood), parameters.pair.y);
      instances[i].velocity = vec3f((parameters.matrix * vec3f(0, 0, 1)).y, parameters.corners[1].z, parameters.turn.w);
      instances[i].shear = vec3f(instances[parameters.leader].position.x, f32(parameters.nobody == no_instance), sum);
    })"};
  renderer.add_pass(id, pass.with([&](const Snapshot&) { return everything; }));
  sync();
  const Instance record = records().at(echo);
  EXPECT_EQ(record.position, glm::vec3(1, 2, 3));
  EXPECT_EQ(record.scale, glm::vec3(-4, 9, 6));
  EXPECT_EQ(record.velocity, glm::vec3(7, 8, 10));
  EXPECT_EQ(record.shear, glm::vec3(12, 1, 0));
  everything.wells = {{2, {0, 0, 3}}, {4, {0, 0, 5}}};
  sync();
  EXPECT_EQ(records().at(echo).shear.z, 26);
}

struct Wordy {
  struct Inner {
    std::string title;
  } inner;
};
struct Reserved {
  float target = 0;
};

TEST_F(Compute, ParametersThatWgslCannotHoldAreNamed) {
  EXPECT_THAT([&] { renderer.add_pass(id, drift.with([](const Snapshot&) { return Wordy{}; })); },
              ThrowsMessage<Error>(AllOf(StartsWith("drift.wgsl: "), HasSubstr("'inner.title'"))));
  EXPECT_THAT([&] { renderer.add_pass(id, drift.with([](const Snapshot&) { return Reserved{}; })); },
              ThrowsMessage<Error>(AllOf(StartsWith("drift.wgsl: "), HasSubstr("`target`"))));
}

TEST_F(Compute, AShaderErrorGivesItsFileAndLineAndTheRendererGoesOn) {
  world.spawn(Transform{}, Drawn{shapes::box, red});
  const TempDir folder;
  const std::string file = folder / "broken.wgsl";
  const auto expect_error = [&](const std::string& source, const std::string& place,
                                const std::string& cause) {
    write_file(file, source);
    EXPECT_THAT(
        [&] { renderer.add_pass(id, ComputePass::load(file)); },
        ThrowsMessage<Error>(AllOf(StartsWith(file + place), HasSubstr(cause), Not(HasSubstr("wgpu")))));
    world.spawn(Transform{}, Drawn{shapes::box, red});
    EXPECT_EQ(hue(seen_at(show(), 0, 0)), "red");
  };
  expect_error("// One\n\nfn update(i: u32) {\n  let x = ;\n}", ":4:", "expected expression");
  expect_error("\xEF\xBB\xBF// One\r\nfn update(i: u32) {\r\n  instances[i].posture = 1;\r\n}",
               ":3:", "posture");
  expect_error("fn update(i: u32) {\n  var x = 1u;\n\n  x = instances[i].position;\n}",
               ":4:", "x = instances");
  expect_error("fn update(i: u32) {\n  frame.dt = 1.0;\n}", ":2:", "frame.dt");
  expect_error("fn update(i: u32) {\n  if i == 0u {\n}\n", ":3:", "bracket");
  expect_error("fn update(i: u32) {}\n\n/* and so", ": ", "comment");
  expect_error("\nfn tint_of() {}\nfn update(i: u32) {}", ":2:", "tint_of");
  expect_error("fn main() {}", ": ", "fn update(i: u32)");
  expect_error("fn update(i: f32) {}", ":", "fn update(i: u32)");
  expect_error("", ": ", "fn update(i: u32)");
  expect_error(
      "@group(1) @binding(0) var<uniform> own: f32;\nfn update(i: u32) { instances[i].scale.x = own; }", ": ",
      "binding");
  expect_error(std::string{"\xFF\xFE"
                           "f\0n\0",
                           6},
               ": ", "UTF-8");
  expect_error("// caf\xE9\nfn update(i: u32) {}", ": ", "UTF-8");
  EXPECT_THAT([&] { ComputePass::load(folder / "absent.wgsl"); },
              ThrowsMessage<Error>(HasSubstr("absent.wgsl")));
}

TEST_F(Compute, ASourceAsEditorsSaveItIsTheSamePass) {
  const Entity box = world.spawn(Transform{}, Drawn{});
  for (const char* start : {"\xEF\xBB\xBF// caf\xC3\xA9\r\n", "\r\n", ""})
    renderer.add_pass(id, {"saved", std::string{start} +
                                        "fn update(i: u32) { instances[i].position.x += 1.0; } // No end"});
  sync();
  EXPECT_EQ(records().at(box).position.x, 3);
}

TEST_F(Compute, AGamesPassesRunOnEachOfItsWorldsWithOnePipelineAndABrokenOneIsDropped) {
  add_pass(game, {"broken.wgsl", "fn update("});
  add_pass(game, push.with([](const Snapshot& seen) { return seen.resource<Push>(); }));
  std::vector<WorldId> ids;
  const Entity box = world.spawn(Transform{}, Drawn{});
  const auto add_world = [&] {
    world.set_resource(Push{{static_cast<float>(ids.size()), 0, 0}});
    ids.push_back(renderer.add_world(world.light_snapshot()));
  };
  add_world();
  EXPECT_THAT([&] { renderer.sync(); }, ThrowsMessage<Error>(HasSubstr("broken.wgsl:1:")));
  renderer.sync();
  const std::size_t pipelines = renderer.stats().pipelines;
  while (ids.size() < 20) add_world();
  EXPECT_THROW(renderer.sync(), Error);
  EXPECT_EQ(renderer.stats().pipelines, pipelines);
  EXPECT_EQ(renderer.stats().passes, 19);
  for (std::size_t i = 0; i < ids.size(); ++i) EXPECT_EQ(records_of(ids[i]).at(box).position.x, i);
}

TEST_F(Compute, APassCannotReachAnotherWorldOrBreakTheFrame) {
  const Entity box = world.spawn(Transform{}, Drawn{shapes::box, red});
  const WorldId wild = renderer.add_world(world.light_snapshot());
  renderer.add_view({wild, renderer.add_image(16, 16)});
  renderer.add_pass(wild, {"wild", R"(
    fn update(i: u32) {
      for (var n = 0u; n < 1000u; n++) {
        instances[n].position.x = 100.0;
        instances[n].look = 12345u;
      }
    })"});
  EXPECT_EQ(hue(seen_at(show(), 0, 0)), "red");
  EXPECT_EQ(records().at(box).position.x, 0);
}

TEST_F(Compute, APassMayMirrorAndFade) {
  const Entity box = world.spawn(at({2, -2, 0}, glm::vec3{2}), Drawn{shapes::box, {1, 0, 0, 0.5F}});
  const Image expected = show();
  world.set(box, Drawn{});
  world.set(box, GpuOwned{.tint = true});
  const PassId pass = renderer.add_pass(
      id, {"flip", "fn update(i: u32) { instances[i].scale.x = -2.0; set_tint(i, vec4f(1, 0, 0, 0.5)); }"});
  EXPECT_LE(largest_difference(show(), expected), 2);
  renderer.remove(pass);
  world.spawn(at({0, 0, 99}), Drawn{});
  EXPECT_LE(largest_difference(show(), expected), 2);
}

TEST_F(Compute, WebGpuHandlesReachTheSameBuffer) {
  renderer.add_world([&] {
    World other = new_world();
    other.spawn(Transform{}, Drawn{});
    return other.light_snapshot();
  }());
  renderer.sync();
  world.spawn(Transform{}, Drawn{shapes::box, red});
  show();
  const WgpuHandles handles = wgpu_handles(renderer, id);
  EXPECT_EQ(handles.size, sizeof(Instance));
  const glm::vec3 position{3, 2, 0};
  wgpuQueueWriteBuffer(handles.queue, handles.instances, handles.offset, &position, sizeof position);
  EXPECT_EQ(hue(seen_at(show(), 3, 2)), "red");
}

}  // namespace
}  // namespace orrery::test
