#include <fcntl.h>
#include <unistd.h>

#include <csignal>

#include <orrery/orrery.hpp>
#include <orrery/scene/spawn_model.hpp>

#include "gltf_sample.hpp"

namespace orrery {
namespace {

using testing::HasSubstr;
using testing::ThrowsMessage;
using References = test::GltfSample;

struct Wardrobe {
  std::vector<AssetId> outfits;
};

class Holding : public test::GltfSample {
 public:
  std::size_t files() const { return assets.usage().files; }

  Game game;
  std::filesystem::path file = save();
};

class Loading : public test::GltfSample {
 public:
  /// Saves models that all differ.
  std::vector<std::string> save_many(int count) {
    std::vector<std::string> names;
    for (int i = 0; i < count; ++i) {
      document["nodes"][0]["translation"] = {i, 0, 0};
      names.push_back(save(std::to_string(i) + ".gltf", document.dump()).filename());
    }
    return names;
  }
};

TEST_F(References, LeadToAnIdAndBack) {
  document["meshes"][0]["name"] = "Sail";
  save("ships/a #1.glb", glb());
  save("ships/twin.glb", glb());
  save("scenes/box", glb());
  const std::filesystem::path folder = dir / "scenes";
  const AssetId made = assets.add_texture({1, 1, {1, 2, 3, 4}});
  std::vector<AssetId> held;
  for (const std::string& text : std::vector<std::string>{
           "", "box", "plane", "sphere#unit", "./box", "../paint.png", "../ships/a #1.glb",
           "../ships/twin.glb", "../ships/twin.glb#unit", "../ships/twin.glb#mesh/Sail",
           "../ships/twin.glb#mesh/Sail#unit", "../ships/twin.glb#material/0", "id:00000000000000ff",
           assets.reference(made)}) {
    EXPECT_EQ(assets.reference(held.emplace_back(assets.load(text, folder)), folder), text);
  }
  EXPECT_EQ(held[1], shapes::box);
  EXPECT_EQ(held.back(), made);
  EXPECT_EQ(assets.reference(assets.load("..\\ships\\.\\twin.glb#mesh/0", folder), dir.path()),
            "ships/twin.glb#mesh/Sail");
  expect_refused(dir / "ships/twin.glb#mesh/Sial", "mesh/Sail");
}

TEST_F(References, GiveMaterialsAndTextures) {
  const AssetId texture = assets.load(dir / "paint.png");
  EXPECT_EQ(*assets.texture(texture), paint);
  EXPECT_EQ(*assets.material(texture)->texture, paint);
  EXPECT_EQ(assets.add_texture(paint), texture);

  const AssetId material = assets.load(save().string() + "#material/0");
  EXPECT_EQ(assets.material(material)->colour, glm::vec4(0.5F, 0.25F, 1, 1));
  EXPECT_EQ(assets.add_material(*assets.material(material)), material);

  EXPECT_THAT([&] { return assets.model(texture); },
              ThrowsMessage<Error>(HasSubstr("paint.png' is a texture")));
  EXPECT_THAT([&] { return assets.material(shapes::box); },
              ThrowsMessage<Error>(HasSubstr("'box' is a model")));
  EXPECT_THAT([&] { return assets.model({}); }, ThrowsMessage<Error>(HasSubstr("is empty")));
  expect_refused(save("cut.png", test::png_of(paint).substr(0, 50)), "cut short");
}

TEST_F(Holding, ManyWorldsShareOneReadAndTheLastOneFreesIt) {
  game.on_start([this](World& world) { spawn_model(world, assets, assets.load(file)); });
  std::vector<World> worlds;
  worlds.reserve(50);
  for (int i = 0; i < 50; ++i) worlds.emplace_back(game);
  EXPECT_EQ(assets.usage().reads, 1);
  EXPECT_EQ(assets.usage().bytes, 3 * (sizeof(Vertex) + sizeof(std::uint32_t)) + paint.rgba.size());

  const std::weak_ptr<const Mesh> mesh = assets.model(assets.load(file))->parts.at(0).mesh;
  worlds.erase(worlds.begin() + 1, worlds.end());
  EXPECT_FALSE(mesh.expired());
  worlds.clear();
  EXPECT_TRUE(mesh.expired());
  EXPECT_EQ(assets.usage().bytes, 0);
}

TEST_F(Holding, AForkASnapshotAndACopiedEntityEachHoldTheAsset) {
  std::optional<World> first{std::in_place, game};
  const Entity entity = first->spawn(Wardrobe{{assets.unit_sized(assets.load(file))}});
  std::optional<World> fork = first->fork();
  first.reset();
  EXPECT_EQ(files(), 1);

  Snapshot snapshot = fork->snapshot();
  fork->despawn(entity);
  EXPECT_EQ(files(), 1);

  World other{Game{}};
  const Handle copied = copy({Handle{entity}}, snapshot, other).at(0);
  snapshot = {};
  EXPECT_EQ(files(), 1);
  other.despawn(copied);
  EXPECT_EQ(files(), 0);
}

TEST_F(Holding, ADecodedWorldLoadsAFreedAssetAgain) {
  World world{game};
  const Entity entity = world.spawn(Drawn{assets.unit_sized(assets.load(file))});
  world.set_resource(Wardrobe{{assets.load(dir / "paint.png"), {}, shapes::box}});
  const std::uint64_t hash = world.hash();
  world = Snapshot::decode(game, world.snapshot().encode()).fork();
  EXPECT_EQ(files(), 0);
  EXPECT_EQ(assets.model(world.get<Drawn>(entity).model)->triangles(), 1);

  assets.hold(world);
  EXPECT_EQ(files(), 2);
  EXPECT_EQ(world.hash(), hash);
  world.reset();
  EXPECT_EQ(files(), 0);
}

TEST_F(Holding, AnEditedFileIsANewAssetAndTheOldOneStaysForItsHolders) {
  AssetId old = assets.load(file);
  save("paint.png", test::png_of({1, 1, {0, 0, 0, 255}}));
  EXPECT_NE(assets.load(file), old);
  EXPECT_EQ(*assets.model(old)->parts.at(0).material->texture, paint);

  old = AssetId{old.value};
  EXPECT_THAT([&] { return assets.model(old); }, ThrowsMessage<Error>(HasSubstr("model.gltf' has changed")));
}

TEST_F(Holding, DecodingIntoAnIdDoesNotLeaveItWithItsOldAsset) {
  Drawn drawn{assets.load(file)};
  from_json(R"({"model": {"value": 1}})", type_of<Drawn>(), &drawn);
  EXPECT_EQ(assets.model(drawn.model), assets.model(shapes::box));
}

TEST_F(Loading, FreesAnAssetAtOnceWithItsLastUserWhateverItsThreadIsDoing) {
  const std::vector<std::string> names = save_many(1);
  for (int attempt = 0; attempt < 300; ++attempt) {
    ASSERT_EQ(assets.start_loading(names, dir.path()).get().size(), 1);
    ASSERT_EQ(assets.usage().files, 0);
  }
}

TEST_F(Loading, SeveralLoadsReadEachFileOnceAndGiveTheIdsOfALoadInOrder) {
  const std::vector<std::string> names = save_many(20);
  const AssetLoad forwards = assets.start_loading(names, dir.path());
  const AssetLoad backwards = assets.start_loading({names.rbegin(), names.rend()}, dir.path());
  for (std::size_t seen = 0; !forwards.ready(std::chrono::milliseconds{1});) {
    const std::size_t done = forwards.progress().done;
    EXPECT_GE(done, std::exchange(seen, done));
  }
  EXPECT_EQ(forwards.progress().done, 20);
  EXPECT_EQ(forwards.progress().fraction(), 1);
  const std::vector<AssetId> ids = forwards.get();
  EXPECT_EQ(backwards.get(), std::vector(ids.rbegin(), ids.rend()));
  EXPECT_EQ(assets.usage().reads, 20);

  Assets others;
  const Game game;
  World early{game};
  World late{game};
  for (std::size_t i = 0; i < names.size(); ++i) {
    spawn_model(early, assets, ids[i]);
    spawn_model(late, others, others.load(names[i], dir.path()));
  }
  EXPECT_EQ(early.hash(), late.hash());
  EXPECT_TRUE(assets.start_loading({}).get().empty());
}

TEST_F(Loading, AFileIsReadWhileTheOneBeforeItIsHeldUp) {
  const std::vector<std::string> names = save_many(2);
  // Whoever opens a leased file waits until the lease ends, and its holder gets SIGIO.
  const auto handler = std::signal(SIGIO, SIG_IGN);
  const int lease = open((dir / names[0]).c_str(), O_RDONLY | O_CLOEXEC);
  ASSERT_EQ(fcntl(lease, F_SETLEASE, F_WRLCK), 0);
  const AssetLoad load = assets.start_loading(names, dir.path());
  for (int wait = 0; wait < 3000 && load.progress().done == 0; ++wait)
    std::ignore = load.ready(std::chrono::milliseconds{10});
  EXPECT_EQ(load.progress().done, 1);
  EXPECT_FALSE(load.ready());
  close(lease);
  EXPECT_EQ(load.get().size(), 2);
  std::signal(SIGIO, handler);
}

TEST_F(Loading, TheFirstFaultInOrderIsReportedAndOtherLoadsGoOn) {
  const std::vector<std::string> names = save_many(2);
  save("cut.glb", glb().substr(0, 30));
  const AssetLoad bad = assets.start_loading({names[0], "cut.glb", "absent.glb", "cut.glb#unit"}, dir.path());
  const AssetLoad good = assets.start_loading(names, dir.path());
  EXPECT_THAT([&] { return bad.get(); }, ThrowsMessage<Error>(HasSubstr("cut.glb': it is cut short")));
  EXPECT_EQ(good.get().size(), 2);
}

TEST_F(Loading, CancellingStopsTheWorkAndLeavesOtherLoadsAlone) {
  const std::vector<std::string> names = save_many(600);
  const AssetLoad cancelled = assets.start_loading(names, dir.path());
  cancelled.cancel();
  static_cast<void>(assets.start_loading(names, dir.path()));
  EXPECT_TRUE(cancelled.ready());
  EXPECT_THROW(static_cast<void>(cancelled.get()), LoadCancelled);

  const AssetLoad kept = assets.start_loading({names.begin(), names.begin() + 5}, dir.path());
  EXPECT_EQ(kept.get().size(), 5);
  EXPECT_LT(assets.usage().reads, names.size());
}

TEST_F(Loading, ALoadThatOutlivesItsAssetsIsOver) {
  const std::vector<std::string> names = save_many(50);
  std::optional<Assets> brief{std::in_place};
  const AssetId id = brief->load(names[0], dir.path());
  const AssetLoad load = brief->start_loading(names, dir.path());
  brief.reset();
  EXPECT_TRUE(load.ready());
  EXPECT_EQ(assets.model(id)->triangles(), 1);
}

}  // namespace
}  // namespace orrery
