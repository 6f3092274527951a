#include <gmock/gmock.h>

#include <orrery/host/sweep.hpp>
#include <orrery/render/compute.hpp>
#include <orrery/scene/hierarchy.hpp>

#include "support/files.hpp"

namespace orrery {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::ThrowsMessage;

struct River {
  float current = 1;
  float sinking = 1;
};

constexpr const char* drift = R"(
  fn update(i: u32) {
    instances[i].position += vec3f(parameters.current, -parameters.sinking, 0) * frame.dt;
  })";

/// A grain, 1 m up, with a mark 10 m along from it.
Game river(bool is_owned = true, const char* source = drift) {
  Game game;
  game.set_tick_rate(8);
  game.parameters<River>();
  add_hierarchy(game);
  game.on_start([is_owned](World& world) {
    const Entity grain =
        world.spawn(Transform{.position = {0, 1, 0}}, Drawn{}, GpuOwned{.transform = is_owned});
    world.spawn(Transform{.position = {10, 0, 0}}, Parent{grain});
  });
  add_pass(game, ComputePass{"drift.wgsl", source}.with([](const Snapshot& world) {
    if (world.resource<River>().current < 0) throw std::runtime_error{"uphill"};
    return world.resource<River>();
  }));
  add_measure(game, {"mark", [](const WorldView& world) {
                       float x = 0;
                       world.each([&](const WorldTransform& mark) { x = mark.matrix[3].x; });
                       return x;
                     }});
  return game;
}

std::vector<double> means(const SweepResult& result) {
  std::vector<double> found;
  found.reserve(result.variants.size());
  for (const SweepVariant& variant : result.variants) found.push_back(variant.measures[0].mean);
  return found;
}

TEST(SweptPasses, AreSeenByMeasuresAndEndingsOnAnyThreads) {
  Game game = river();
  add_ending(game,
             {"landed", [](const WorldView& world) {
                bool is_down = false;
                world.each([&](const Transform& grain, With<GpuOwned>) { is_down = grain.position.y <= 0; });
                return is_down;
              }});
  for (const unsigned threads : {1U, 4U}) {
    const SweepResult result =
        sweep(game, {.grid = {parse_axis("current=2,6"), parse_axis("sinking=0.25,1,2")},
                     .seeds = 2,
                     .ticks = 16,
                     .threads = threads});
    EXPECT_THAT(means(result), ElementsAre(14, 12, 11, 22, 16, 13));
    EXPECT_THAT(result.warnings, IsEmpty());

    World plain{game, {.parameters = {{"current", "2"}, {"sinking", "0.25"}}}};
    while (plain.tick() < 16) plain.step();
    EXPECT_EQ(result.runs[0].hash, plain.hash());
  }
}

TEST(SweptPasses, AreWarnedOfWhereTheyReachNoMeasureOrNoRule) {
  Game game = river(false);
  add_gpu_results(game);
  EXPECT_THAT(sweep(game, {.grid = {parse_axis("current=2,6")}, .seeds = 1, .ticks = 2}).warnings,
              ElementsAre(HasSubstr("GpuOwned"), HasSubstr("GpuResults")));
}

TEST(SweptPasses, FailOnlyTheirOwnRun) {
  const SweepResult result =
      sweep(river(), {.grid = {parse_axis("current=-1,8")}, .seeds = 1, .ticks = 1, .threads = 2});
  EXPECT_THAT(result.runs[0].error.value_or(""), HasSubstr("uphill"));
  EXPECT_THAT(result.runs[1].measures, ElementsAre(11));
}

TEST(SweptPasses, RefuseAWarmUpAndABadShaderWithNoTable) {
  const test::TempDir folder;
  const std::filesystem::path table = folder / "sweep.csv";
  EXPECT_THAT([&] { sweep(river(), {.warm_up = 1, .table = table}); },
              ThrowsMessage<Error>(HasSubstr("warm-up")));
  EXPECT_THAT([&] { sweep(river(true, "fn update("), {.table = table}); },
              ThrowsMessage<Error>(HasSubstr("drift.wgsl")));
  EXPECT_FALSE(std::filesystem::exists(table));
}

}  // namespace
}  // namespace orrery
