/// The snapshot and the delta that release 1.0 wrote.

#include <gtest/gtest.h>

#include <nlohmann/json.hpp>

#include "compatibility/1.0/formats/game.hpp"
#include "support/files.hpp"

namespace orrery::test {
namespace {

using nlohmann::json;

const std::filesystem::path folder = ORRERY_SOURCE_DIR "/tests/compatibility/1.0/formats";

Bytes bytes_in(const std::string& name) {
  const std::string text = read_file(folder / name);
  const ByteView bytes = std::as_bytes(std::span{text});
  return {bytes.begin(), bytes.end()};
}

/// What the game's own rules can see, without the engine's bookkeeping.
json contents_of(const WorldView& world) {
  const Game game = world.game();
  json contents{{"tick", world.tick()}, {"seed", world.seed()}, {"tick_rate", world.tick_rate()}};
  for (const char* name : {"Age", "Builder", "Clumsy", "Diary", "Flagged", "Name", "Parent", "Purse",
                           "Sampler", "Stall", "Transform", "Visitor"}) {
    world.each([&](Entity entity) {
      if (const void* value = world.try_get(entity, game.type(name)))
        contents["entities"][to_string(entity)][name] = json::parse(to_json(game.type(name), value));
    });
  }
  contents["Tally"] = json::parse(to_json(world.resource<fair::Tally>()));
  for (const fair::Bell& bell : world.events<fair::Bell>())
    contents["Bell"].push_back(json::parse(to_json(bell)));
  return contents;
}

class Formats : public testing::Test {
 protected:
  const json expected = json::parse(read_file(folder / "expected.json"));
};

TEST_F(Formats, ASnapshotAndADeltaGiveTheirHashesAndContentsWithOrWithoutTheirGame) {
  for (const Game& game : {Game{}, fair::make_game()}) {
    const Snapshot snapshot = Snapshot::decode(game, bytes_in("snapshot.bin"));
    EXPECT_EQ(std::to_string(snapshot.hash()), expected["snapshot_hash"].get<std::string>());
    EXPECT_EQ(contents_of(snapshot), expected["snapshot"]);

    const Snapshot after = Delta::decode(snapshot, bytes_in("delta.bin")).after();
    EXPECT_EQ(std::to_string(after.hash()), expected["after_delta_hash"].get<std::string>());
    EXPECT_EQ(contents_of(after), expected["after_delta"]);
  }
}

/// This needs its mail, timers, plans, baselines, waiting events and free ids.
TEST_F(Formats, TheSavedWorldGoesOnAsItWouldHave) {
  World world = Snapshot::decode(fair::make_game(), bytes_in("snapshot.bin")).fork();
  fair::move_on(world);
  EXPECT_EQ(contents_of(world), expected["after_delta"]);
  while (world.tick() < 30) world.step();
  EXPECT_EQ(contents_of(world), expected["at_tick_30"]);
}

}  // namespace
}  // namespace orrery::test
