/// Random operations on worlds, and on a model too simple to be wrong.

#include <map>
#include <stdexcept>

#include "core/fixture.hpp"

namespace {

struct Thing {
  std::optional<int> health;
  std::optional<std::string> label;
  bool frozen = false;
  bool operator==(const Thing&) const = default;
};
using Model = std::map<Entity, Thing>;

Game model_game() {
  Game game;
  game.set_generation_limit(6);
  game.system("heal", [](Health& health, Without<Frozen>) { ++health.points; });
  game.system("watch", [](Changes<Label>) {}).every(3);
  game.system("reap", [](Entity entity, const Health& health, Commands& commands) {
    if (health.points % 11 == 0) commands.despawn(entity);
  });
  game.system("bomb",
              [](Events<Score> inputs) {
                if (!inputs.empty()) throw std::runtime_error{"boom"};
              })
      .in("physics");
  return game;
}

void step(Model& model) {
  for (auto& [entity, thing] : model) {
    if (thing.health && !thing.frozen) ++*thing.health;
  }
  std::erase_if(model,
                [](const auto& entry) { return entry.second.health && *entry.second.health % 11 == 0; });
}

Model read_by_loop(const WorldView& world) {
  Model model;
  world.each([&](Entity entity, const Health* health, const Label* label, const Frozen* frozen) {
    Thing& thing = model[entity];
    if (health) thing.health = health->points;
    if (label) thing.label = label->text;
    thing.frozen = frozen != nullptr;
  });
  return model;
}

/// What a follower that knew `model` makes of a delta.
Model follow(Model model, const Delta& delta) {
  for (const Entity entity : delta.spawned()) EXPECT_TRUE(model.emplace(entity, Thing{}).second);
  const auto update = [](auto& known, const auto& before, const auto& after) {
    EXPECT_TRUE(known == before && before != after);
    known = after;
  };
  delta.each<Health>([&](Entity entity, const Health* before, const Health* after) {
    const auto points = [](const Health* health) {
      return health ? std::optional{health->points} : std::nullopt;
    };
    update(model.at(entity).health, points(before), points(after));
  });
  delta.each<Label>([&](Entity entity, const Label* before, const Label* after) {
    const auto text = [](const Label* label) { return label ? std::optional{label->text} : std::nullopt; };
    update(model.at(entity).label, text(before), text(after));
  });
  delta.each<Frozen>([&](Entity entity, const Frozen* before, const Frozen* after) {
    update(model.at(entity).frozen, before != nullptr, after != nullptr);
  });
  for (const Entity entity : delta.despawned()) EXPECT_TRUE(model.extract(entity).mapped() == Thing{});
  return model;
}

class Trial {
 public:
  /// With a large `bulk`, tables span several blocks.
  Trial(std::uint64_t seed, std::uint32_t bulk) : random_(seed), bulk_(bulk) {
    lives_.push_back({World{game_}, {}});
    spawn_in_bulk(lives_[0]);
  }

  void operate() {
    Life& life = lives_[random_.below(lives_.size())];
    const std::uint32_t roll = random_.below(100);
    if (roll < 45) return edit_one(life);
    if (roll < 55) return edit_in_loop(life);
    if (roll < 68) return edit_many(life);
    if (roll < 76) return advance(life);
    if (roll < 84) return remember(life);
    if (roll < 88) return fork(life);
    if (roll < 94) return travel(life);
    check(life.world, life.model);
  }

  void check_all() {
    for (const Life& life : lives_) check(life.world, life.model);
    for (const Memory& memory : memories_) {
      check(memory.snapshot, memory.model);
      EXPECT_EQ(memory.snapshot.hash(), memory.hash);
    }
  }

 private:
  struct Life {
    World world;
    Model model;
  };
  struct Memory {
    Snapshot snapshot;
    Model model;
    std::uint64_t hash;
  };

  int number() { return static_cast<int>(random_.below(1000)); }
  std::string text() { return std::string(random_.below(30), 'a') + std::to_string(number()); }

  Entity any(const Model& model) {
    const auto found = model.lower_bound(Entity{random_.below(model.rbegin()->first.index + 1), 0});
    return found->first;
  }

  static void add(Life& life, Entity entity, const Thing& thing) {
    EXPECT_TRUE(life.model.emplace(entity, thing).second);
  }

  void spawn_in_bulk(Life& life) {
    const int points = number();
    for (const Entity entity : life.world.spawn_many(bulk_ + random_.below(bulk_), Health{points}))
      add(life, entity, {points, {}});
  }

  /// In a loop, it does nothing that depends on whether a change is still waiting.
  void edit_one(Life& life, bool in_loop = false) {
    auto& [world, model] = life;
    const std::uint32_t roll = model.empty() ? 0 : random_.below(in_loop ? 8 : 9);
    if (roll <= 1) {
      const Thing thing{number(), text()};
      return add(life, world.spawn(Label{*thing.label}, Health{*thing.health}), thing);
    }
    const Entity entity = any(model);
    Thing& thing = model[entity];
    if (roll == 2) world.set(entity, Health{*(thing.health = number())});
    if (roll == 3) world.set(entity, Label{*(thing.label = text())});
    if (roll == 4)
      (thing.frozen = !thing.frozen) ? world.set(entity, Frozen{}) : world.remove<Frozen>(entity);
    if (roll == 5) world.remove<Health>(entity), thing.health.reset();
    if (roll == 6) world.remove<Label>(entity), thing.label.reset();
    if (roll == 7) world.despawn(entity), model.erase(entity);
    if (roll == 8 && thing.health)
      world.patch(entity, [&](Health& health) { thing.health = ++health.points; });
  }

  void edit_in_loop(Life& life) {
    int left = 6;
    life.world.each([&](const Health&) {
      if (left-- > 0) edit_one(life, true);
    });
  }

  void edit_many(Life& life) {
    auto& [world, model] = life;
    const std::uint32_t roll = random_.below(7);
    const std::string label = text();
    if (roll == 0 && model.size() < std::size_t{2} * bulk_) spawn_in_bulk(life);
    if (roll == 1) world.set_all(game_.query<With<Health>, Without<Frozen>>(), Label{label});
    if (roll == 2) world.remove_all<Label>(game_.query<With<Health>>());
    if (roll == 3) world.despawn_all(game_.query<With<Frozen>>());
    if (roll == 4) world.each([](Health& health, With<Label>) { health.points /= 2; });
    if (roll == 5) world.remove_all<Frozen>(game_.query<>());
    for (auto& [entity, thing] : model) {
      if (roll == 1 && thing.health && !thing.frozen) thing.label = label;
      if (roll == 2 && thing.health) thing.label.reset();
      if (roll == 4 && thing.health && thing.label) *thing.health /= 2;
      if (roll == 5) thing.frozen = false;
    }
    if (roll == 3) std::erase_if(model, [](const auto& entry) { return entry.second.frozen; });
    if (roll != 6) return;
    std::vector<Entity> half;
    for (auto& [entity, thing] : model) {
      if (random_.chance(0.5F)) half.push_back(entity), thing.frozen = true;
    }
    world.set_many(half, Frozen{});
  }

  void advance(Life& life) {
    const Value trigger = Value::of(Score{});
    if (random_.chance(0.3F)) {
      EXPECT_THROW(life.world.step({&trigger, 1}), TickError);
    } else {
      life.world.step();
      step(life.model);
    }
  }

  void remember(const Life& life) {
    if (memories_.size() == 3) memories_.erase(memories_.begin() + random_.below(3));
    memories_.push_back({life.world.snapshot(), life.model, life.world.hash()});
  }

  void fork(const Life& life) {
    Life forked{random_.chance(0.5F) ? life.world.fork() : reload(life.world, game_), life.model};
    if (lives_.size() == 3) lives_.erase(lives_.begin() + random_.below(3));
    lives_.push_back(std::move(forked));
  }

  /// To a remembered state, which may be earlier or on another branch.
  void travel(Life& life) {
    if (memories_.empty()) return;
    const Memory& memory = memories_[random_.below(memories_.size())];
    const Delta delta = diff(life.world.snapshot(), memory.snapshot);
    EXPECT_TRUE(follow(life.model, delta) == memory.model);
    const std::uint32_t roll = random_.below(3);
    if (roll == 0) life.world.restore(memory.snapshot);
    if (roll == 1) life.world.apply(delta);
    if (roll == 2) life.world.apply(Delta::decode(delta.before(), delta.encode()));
    life.model = memory.model;
    EXPECT_EQ(life.world.hash(), memory.hash);
  }

  static void check(const WorldView& world, const Model& model) {
    ASSERT_EQ(world.size(), model.size());
    ASSERT_TRUE(read_by_loop(world) == model);
    for (const auto& [entity, thing] : model) {
      const Health* health = world.try_get<Health>(entity);
      ASSERT_TRUE(world.alive(entity) && !world.alive(Entity{entity.index, entity.generation - 1}));
      ASSERT_TRUE(health ? thing.health == health->points : !thing.health);
    }
  }

  Random random_;
  std::uint32_t bulk_;
  Game game_ = model_game();
  std::vector<Life> lives_;
  std::vector<Memory> memories_;
};

void run_trials(std::uint64_t seeds, std::uint32_t bulk, int operations) {
  for (std::uint64_t seed = 0; seed < seeds && !testing::Test::HasFailure(); ++seed) {
    SCOPED_TRACE("seed " + std::to_string(seed));
    Trial trial{seed, bulk};
    for (int done = 0; done < operations && !testing::Test::HasFailure(); ++done) trial.operate();
    trial.check_all();
  }
}

TEST(Model, AgreesOnSmallWorlds) { run_trials(60, 8, 600); }
TEST(Model, AgreesOnWorldsOfSeveralBlocks) { run_trials(4, 4090, 300); }

}  // namespace
