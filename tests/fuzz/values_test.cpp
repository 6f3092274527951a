#include <gtest/gtest.h>

#include "compatibility/1.0/formats/game.hpp"
#include "core/schema/binary.hpp"
#include "fuzz/fuzzer/fuzzer.hpp"

namespace orrery::fuzz {
namespace {

Bytes description_of(const Type& type) {
  Bytes bytes;
  ByteWriter out{bytes};
  write_type(out, type);
  return bytes;
}

const Type& described_by(ByteView bytes) {
  ByteReader in{bytes};
  return read_type(in);
}

void check_round_trips(const Value& value) {
  const Type& type = value.type();
  Value again{type};
  must_succeed([&] { from_bytes(to_bytes(type, value.data()), type, again.data()); });
  require(equal_values(type, value.data(), again.data()), "a value comes back from its bytes");

  std::string json;
  if (!succeeds([&] { json = to_json(type, value.data()); })) return;
  again = Value{type};
  must_succeed([&] { from_json(json, type, again.data()); });
  require(to_json(type, again.data()) == json, "a value comes back from its JSON");
}

template <class T>
Parts with_its_type(const T& value) {
  return {description_of(type_of<T>()), to_bytes(value)};
}

struct Nested {
  std::optional<std::optional<fair::Side>> twice;
  std::vector<std::array<glm::vec2, 2>> lines;
  fair::Flagged nothing;
};

TEST(Fuzz, TypesAndTheirValues) {
  const auto take = [](const Parts& input) {
    const Type& type = described_by(input[0]);
    must_succeed([&] {
      require(&described_by(description_of(type)) == &type, "a type comes back from its description");
    });
    Value value{type};
    from_bytes(input[1], type, value.data());
    check_round_trips(value);
    succeeds([&] {
      check_round_trips(Migration{Game{}, DataLoss::allow}.convert(value, type_of<fair::Sampler>()));
    });
  };
  run({.seeds = {with_its_type(fair::full_sampler({3, 1})),
                 with_its_type(fair::Diary{{"a"}, fair::Weather::sun}),
                 with_its_type(Nested{fair::Side::right, {{}}, {}}), with_its_type(fair::Scratch{})},
       .take = take,
       .batches = 10});
}

TEST(Fuzz, Json) {
  const fair::Sampler full = fair::full_sampler({3, 1});
  const auto take = [&](const Parts& input) {
    const Type& native = type_of<fair::Sampler>();
    Value value{input[0].size() % 2 == 0 ? native : described_by(description_of(native))};
    from_bytes(to_bytes(full), value.type(), value.data());
    if (succeeds([&] { from_json(text_of(input[0]), value.type(), value.data()); }))
      return check_round_trips(value);
    require(to_bytes(value.type(), value.data()) == to_bytes(full), "refused JSON changes nothing");
    refuse();
  };
  run({.seeds = {{bytes_of(to_json(full))},
                 {bytes_of("\xEF\xBB\xBF// A note\r\n" + to_json(fair::Sampler{}))}},
       .take = take,
       .is_json = true});
}

TEST(Fuzz, Profiles) {
  const Game game = fair::make_game();
  const World world = fair::make_world(game);
  Game older;
  add_profile(older,
              record_type("Purse", {{"coins", type_of<std::uint8_t>(), "3"}, {"debt", type_of<float>()}}));
  add_migration(older, {.name = "first", .drops = {"Gone"}});
  World old{older};
  old.step({player_joins("bo")});

  const auto take = [&](const Parts& input) {
    World room = world.fork();
    must_succeed([&] { room.step({player_joins("cy", "", input[0])}); });
    const Bytes profile = migrate_profile(game, input[0], DataLoss::allow);
    must_succeed([&] {
      require(migrate_profile(game, profile) == profile, "a profile is migrated once");
      room.step({player_joins("di", "", profile)});
      require(room.alive(find_player(room, "di")), "a migrated profile is let in");
    });
  };
  run({.seeds = {{profile_of(world, find_player(world, "ada"))}, {profile_of(old, find_player(old, "bo"))}},
       .take = take});
}

}  // namespace
}  // namespace orrery::fuzz
