#include <cmath>
#include <cstring>
#include <limits>

#include <glm/gtc/quaternion.hpp>
#include <glm/vec3.hpp>

#include "core/fixture.hpp"
#include "core/schema/binary.hpp"

namespace {

enum class Mood : std::uint8_t { calm, angry = 5 };

struct Inner {
  std::int16_t level = 3;
  std::string note;
};

struct Everything {
  bool on = false;
  std::int8_t tiny = 0;
  std::uint64_t huge = 0;
  float ratio = 0;
  double precise = 0;
  Mood mood = Mood::calm;
  std::string name;
  glm::vec3 at{0};
  glm::quat turn{1, 0, 0, 0};
  std::array<std::int32_t, 2> pair{};
  std::vector<Inner> list;
  std::optional<float> maybe;
  Inner inner;
  Entity other;
};

Everything sample() {
  return {true,
          -5,
          std::numeric_limits<std::uint64_t>::max(),
          0.1F,
          1e-300,
          Mood::angry,
          "é \"x\"",
          {1, 2, 3},
          {1, 0, 0, 0},
          {7, -8},
          {{1, "a"}, {2, ""}},
          2.5F,
          {9, "in"},
          {12, 3}};
}

constexpr std::string_view sample_json =
    R"({"on":true,"tiny":-5,"huge":18446744073709551615,"ratio":0.1,"precise":1e-300,"mood":"angry",)"
    R"("name":"é \"x\"","at":[1.0,2.0,3.0],"turn":[0.0,0.0,0.0,1.0],"pair":[7,-8],)"
    R"("list":[{"level":1,"note":"a"},{"level":2,"note":""}],"maybe":2.5,"inner":{"level":9,"note":"in"},)"
    R"("other":"12v3"})";

template <class T>
bool same(const T& left, const T& right) {
  return equal_values(type_of<T>(), &left, &right);
}

struct Padded {
  std::uint8_t small;
  std::uint32_t large;
};

TEST(Schema, NamesFieldsAndTypesWithNoMacros) {
  EXPECT_EQ(describe(type_of<Everything>()),
            "Everything { on: bool, tiny: i8, huge: u64, ratio: f32, precise: f64, mood: Mood, name: text, "
            "at: vec3<f32>, turn: quat<f32>, pair: array<i32,2>, list: list<Inner>, maybe: optional<f32>, "
            "inner: Inner { level: i16, note: text }, other: entity }");
  EXPECT_TRUE(type_of<Frozen>().is_tag());
  EXPECT_EQ(type_of<Padded>().field("large").offset, offsetof(Padded, large));
  EXPECT_TRUE(fails([] { type_of<Padded>().field("larg"); }, Code::not_found, {"'larg'", "'large'"}));
}

TEST(Schema, GivesJsonThatReadsBackExactly) {
  EXPECT_EQ(to_json(sample()), sample_json);
  EXPECT_TRUE(same(from_json<Everything>(sample_json), sample()));
  EXPECT_EQ(to_json(Frozen{}), "{}");

  Random random{1};
  for (int turn = 0; turn < 2000; ++turn) {
    const Position odd{std::bit_cast<float>(static_cast<std::uint32_t>(random.bits())), -0.0F, -INFINITY};
    if (!std::isnan(odd.x)) {
      ASSERT_TRUE(same(from_json<Position>(to_json(odd)), odd)) << to_json(odd);
    }
  }
  EXPECT_TRUE(std::isnan(from_json<Position>(to_json(Position{NAN})).x));
}

TEST(Schema, ReadsJsonAsPeopleSaveIt) {
  for (const std::string_view text :
       {"\xEF\xBB\xBF{\"level\":4}", "{\r\n\t\"level\" : 4.0\r\n}\r\n", "{\"level\":4 // four\n}"}) {
    EXPECT_EQ(from_json<Inner>(text).level, 4) << text;
  }
  EXPECT_EQ(from_json<Inner>("{}").level, 3);
}

TEST(Schema, NamesThePlaceOfAWrongJsonValueAndChangesNothing) {
  const std::pair<std::string_view, std::string_view> mistakes[] = {
      {R"({"on":false,"tiny":200})", "Everything.tiny needs a whole number from -128 to 127"},
      {R"({"huge":-1})", "Everything.huge"},
      {R"({"tiny":1.5})", "Everything.tiny"},
      {R"({"ratio":1e300})", "fits in 32 bits"},
      {R"({"nmae":""})", "did you mean 'name'"},
      {R"({"mood":"angy"})", "did you mean 'angry'"},
      {R"({"list":[{},{"note":4}]})", "Everything.list[1].note"},
      {R"({"at":[1,2]})", "a list of 3"},
      {R"({"other":"12"})", "12v1"},
      {R"({"on":false)", "not JSON"},
      {"{\"on\":false,\n\"on\":true}", "line 2: 'on' is given twice"},
      {"", "not JSON"}};
  for (const auto& [json, words] : mistakes) {
    Everything value = sample();
    EXPECT_TRUE(fails([&] { from_json(json, type_of<Everything>(), &value); }, Code::bad_data, {words}));
    EXPECT_TRUE(same(value, sample()));
  }
  EXPECT_TRUE(fails([] { from_json<Inner>(std::string(100'000, '[')); }, Code::limit));
}

TEST(Schema, GivesACompactBinaryFormAndRefusesACutOne) {
  const Bytes bytes = to_bytes(sample());
  EXPECT_TRUE(same(from_bytes<Everything>(bytes), sample()));
  EXPECT_EQ(to_bytes(Padded{1, 2}).size(), 5U);
  EXPECT_EQ(to_bytes(Label{"abc"}).size(), 4U);
  for (std::size_t size = 0; size < bytes.size(); ++size) {
    EXPECT_TRUE(fails([&] { from_bytes<Everything>(ByteView{bytes}.first(size)); }, Code::bad_data)) << size;
  }
}

TEST(Schema, DeclaresTheSameTypeAtRunTime) {
  const Type& inner =
      record_type("Inner", {{"level", type_of<std::int16_t>(), "3"}, {"note", type_of<std::string>()}});
  const Type& declared = record_type(
      "Everything", {{"on", type_of<bool>()},
                     {"tiny", type_of<std::int8_t>()},
                     {"huge", type_of<std::uint64_t>()},
                     {"ratio", type_of<float>()},
                     {"precise", type_of<double>()},
                     {"mood", enumeration_type("Mood", type_of<std::uint8_t>(), {{"calm", 0}, {"angry", 5}})},
                     {"name", type_of<std::string>()},
                     {"at", type_of<glm::vec3>()},
                     {"turn", type_of<glm::quat>()},
                     {"pair", array_type(type_of<std::int32_t>(), 2)},
                     {"list", list_type(inner)},
                     {"maybe", optional_type(type_of<float>())},
                     {"inner", inner},
                     {"other", type_of<Entity>()}});
  EXPECT_EQ(declared.shape, type_of<Everything>().shape);
  EXPECT_EQ(Value{inner}.as<Inner>().level, 3);
  EXPECT_TRUE(fails([&] { Value{inner}.as<Label>(); }, Code::type_conflict));

  Value value{declared};
  from_json(sample_json, declared, value.data());
  EXPECT_EQ(to_json(declared, Value{value}.data()), sample_json);

  World ours{Game{}};
  World theirs{Game{}};
  ours.spawn(sample());
  theirs.spawn_values({&value, 1});
  EXPECT_EQ(ours.hash(), theirs.hash());
}

TEST(Schema, LetsCppReadAndWriteAComponentDeclaredAtRunTime) {
  const Game game;
  const Type& declared = game.declare(record_type("Health", {{"points", type_of<int>(), "30"}}));
  World world{game};
  const Value value{declared};
  const Handle goblin = world.spawn_values({&value, 1});
  world.each([](Health& health) { health.points += 1; });
  EXPECT_EQ(world.get<Health>(goblin).points, 31);
  EXPECT_EQ(world.lookup<Health>().get(goblin).points, 31);
  EXPECT_EQ(to_json(declared, world.get(goblin, game.type("Health"))), R"({"points":31})");
}

TEST(Schema, RefusesAWrongDeclaration) {
  const Type& number = type_of<int>();
  EXPECT_TRUE(
      fails([&] { record_type("A", {{"x", number}, {"x", number}}); }, Code::invalid_argument, {"'x'"}));
  EXPECT_TRUE(fails([&] { record_type("A", {{"x", number, "\"one\""}}); }, Code::bad_data, {"A.x"}));
  EXPECT_TRUE(fails([&] { array_type(number, 1U << 30); }, Code::limit));
  EXPECT_TRUE(fails([&] { Game{}.declare(number); }, Code::invalid_argument, {"wrap it"}));
}

TEST(Schema, DescribesATypeInBinary) {
  Bytes bytes;
  ByteWriter out{bytes};
  write_type(out, type_of<Everything>());
  ByteReader in{bytes};
  const Type& read = read_type(in);
  EXPECT_EQ(describe(read), describe(type_of<Everything>()));
  EXPECT_EQ(read.shape, type_of<Everything>().shape);
}

TEST(Schema, TellsWhichFieldsDiffer) {
  const Everything before = sample();
  Everything after = before;
  after.list[1].note = "b";
  after.maybe.reset();
  const Type& type = type_of<Everything>();
  EXPECT_THAT(changed_fields(type, &before, &after), ElementsAre(&type.field("list"), &type.field("maybe")));
}

}  // namespace
