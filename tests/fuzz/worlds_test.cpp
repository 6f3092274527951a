#include <gtest/gtest.h>

#include <orrery/net/feed.hpp>
#include <orrery/net/mirror.hpp>
#include <orrery/scene/compare.hpp>
#include <orrery/scene/prefabs.hpp>

#include "compatibility/1.0/formats/game.hpp"
#include "core/delta/codec.hpp"
#include "core/delta/hash.hpp"
#include "core/world/internals.hpp"
#include "fuzz/fuzzer/fuzzer.hpp"
#include "support/files.hpp"

namespace orrery::fuzz {
namespace {

/// Gives a damaged snapshot, or with `base` a delta, the hash and the checksum that it would need.
void reseal_state(Bytes& bytes, const Game& game, const Snapshot& base = {}) {
  using detail::Internals;
  const std::size_t hash_at = Internals::rules(base) ? 11 : 3;
  if (bytes.size() < hash_at + 16) return;
  bytes.resize(bytes.size() - 8);
  succeeds([&] {
    ByteReader in{ByteView{bytes}.subspan(hash_at + 8)};
    const Tick tick{in.varint(), in.varint() ^ base.seed()};
    const detail::StateRef state = decode_state(in, Internals::rules(game)->registry, Internals::state(base));
    const std::uint64_t hash = hash_world(*state, tick.number, tick.seed);
    std::memcpy(&bytes[hash_at], &hash, sizeof hash);
  });
  ByteWriter{bytes}.fixed(hash_bytes(bytes));
}

void check_saving(const Snapshot& saved) {
  Snapshot loaded;
  must_succeed([&] { loaded = Snapshot::decode(saved.game(), saved.encode()); });
  require(loaded.hash() == saved.hash(), "a snapshot comes back from its bytes");
}

/// A world may hold what its rules refuse, and then the tick is undone.
void play(World& world) {
  const Snapshot start = world.snapshot();
  for (int ticks = 0; ticks < 3; ++ticks) {
    const std::uint64_t hash = world.hash();
    if (succeeds([&] { world.step(); })) continue;
    require(world.hash() == hash, "a failed tick changes nothing");
    break;
  }
  succeeds([&] { world.spawn_many(3, Name{"new"}); });
  const Delta delta = diff(start, world.snapshot());
  must_succeed([&] {
    delta.changed_components();
    delta.despawned();
    require(Delta::decode(start, delta.encode()).after().hash() == world.hash(), "a delta leads to its end");
  });
}

/// One of the other things that are done with a loaded world.
void look_at(const Snapshot& world, const Game& other_game) {
  succeeds([&] {
    switch (world.hash() % 4) {
      case 0:
        dump(world);
        return;
      case 1:
        for (const Entity entity : world.entities(world.game().query<>())) inspect_agent(world, entity);
        return;
      case 2:
        check_saving(Migration{other_game, DataLoss::allow}.convert(world));
        return;
      default:
        Feed feed{world};
        Viewer viewer{find_player(world, "ada")};
        const ByteView baseline = feed.update_for(viewer);
        must_succeed([&] { Mirror{feed.schema()}.apply(baseline); });
    }
  });
}

class FuzzWorlds : public testing::Test {
 protected:
  void use(const Snapshot& accepted) const {
    check_saving(accepted);
    look_at(accepted, next_version);
    World copy = accepted.fork();
    play(copy);
  }

  Game game = fair::make_game();
  Game next_version = fair::make_game();
  World world = fair::make_world(game);
};

TEST_F(FuzzWorlds, SnapshotsOfTheGame) {
  const Bytes first = world.snapshot().encode();
  fair::move_on(world);
  run({.seeds = {{first}, {world.snapshot().encode()}},
       .take = [&](const Parts& input) { use(Snapshot::decode(game, input[0])); },
       .reseal = [&](Parts& input) { reseal_state(input[0], game); },
       .batches = 2});
}

/// Here the types too may be anything.
TEST_F(FuzzWorlds, SnapshotsOfAnUnknownGame) {
  Game small;
  small.system("watch", [](Changes<fair::Age>, Changes<fair::Flagged>, Events<fair::Bell>) {}).every(2);
  World few{small};
  const std::vector<Entity> ids = few.spawn_many(6, fair::Age{3}, fair::Flagged{});
  few.step();
  few.step();
  few.despawn(ids[1]);
  few.despawn(ids[4]);
  few.set(ids[0], fair::Diary{{"a"}});
  emit(few, fair::Bell{});
  run({.seeds = {{few.snapshot().encode()}, {world.snapshot().encode()}},
       .take = [&](const Parts& input) { use(Snapshot::decode(Game{}, input[0])); },
       .reseal = [&](Parts& input) { reseal_state(input[0], Game{}); },
       .batches = 2});
}

TEST_F(FuzzWorlds, Deltas) {
  const Snapshot earlier = World{game}.snapshot();
  const Snapshot base = world.snapshot();
  const Bytes base_bytes = base.encode();
  fair::move_on(world);
  const auto take = [&](const Parts& input) {
    World follower = base.fork();
    const bool is_accepted = succeeds([&] { follower.apply(Delta::decode(base, input[0])); });
    require(base.encode() == base_bytes, "a delta leaves its base alone");
    if (is_accepted) return use(follower.snapshot());
    require(follower.hash() == base.hash(), "a refused delta changes nothing");
    refuse();
  };
  run({.seeds = {{diff(base, world.snapshot()).encode()}, {diff(base, earlier).encode()}},
       .take = take,
       .reseal = [&](Parts& input) { reseal_state(input[0], game, base); },
       .batches = 2});
}

constexpr std::string_view camp = R"({"version": 1,
  "resources": {"Tally": {"bells": 2}, "Light": {"active": false}, "OwnTickRate": {"ticks_a_second": 30}},
  "prefabs": {
    "Lamp": {"components": {"Transform": {"scale": [1, 2, 1]}, "Drawn": {"model": "cylinder"}},
             "children": [{"id": "bulb", "name": "Bulb", "components": {"Sampler": {"other": "."}, "Glow": {"watts": 5}},
                           "children": [{"name": "Wire", "components": {"Age": {}}}]}]},
    "Street": {"children": [{"id": "first", "prefab": "Lamp", "overrides": {"Wire": null}},
                            {"id": "second", "prefab": "Lamp", "components": {"Drawn": null}}]},
    "Tall": {"prefab": "Lamp", "components": {"Flagged": {}}}},
  "entities": [
    {"id": "high", "prefab": "Street", "overrides": {"first/bulb": {"name": "Red", "parent": "high/second",
                                                                    "components": {"Glow": {"watts": 9}}}}},
    {"name": "Moth", "parent": "high/first/bulb", "components": {"Sampler": {"other": "high", "maybe": ["Moth"]}}},
    {"name": "Gate", "prefab": "gate.json", "components": {"Transform": {"rotation": {"degrees": [0, 90, 0]}}}},
    {"prefab": "Guest", "components": {"Camera": {"fov_degrees": 50}}},
    {"prefab": "Tall", "parent": "Gate", "children": [{"components": {"Builder": {"wood": 2}}}]}]})";

TEST_F(FuzzWorlds, Scenes) {
  const test::TempDir folder;
  test::write_file(folder / "gate.json",
                   R"({"entities": [{"name": "Post"}, {"name": "Bar", "parent": "Post"}]})");
  Game level = fair::make_game();
  add_prefab(level, "Guest", fair::Visitor{}, Transform{});
  for (const Type* type : game.types()) level.declare(*type);
  level.declare<Drawn>();
  level.declare<Camera>();
  level.declare<Light>();

  const auto check_text = [&](const Scene& scene) {
    const std::string text = scene.to_json(folder.path());
    const Scene again = Scene::parse(level, text, folder.path());
    require(again.size() == scene.size() && again.to_json(folder.path()) == text,
            "a scene comes back from its text");
  };
  const auto take = [&](const Parts& input) {
    const Scene scene = Scene::parse(level, text_of(input[0]), folder.path());
    must_succeed([&] { check_text(scene); });
    World stage{level};
    stage.set_resource(fair::Tally{});
    scene.spawn(stage);
    must_succeed([&] { check_text(Scene::of(stage, {scene})); });
    check_saving(stage.snapshot());
    play(stage);
  };
  run({.seeds = {{bytes_of(camp)}, {bytes_of(dump(world))}}, .take = take, .is_json = true, .batches = 2});
}

}  // namespace
}  // namespace orrery::fuzz
