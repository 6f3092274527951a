/// Inputs that once got past a decoder, or cost it far more than their size.

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <orrery/net/feed.hpp>

#include "agents/state.hpp"
#include "compatibility/1.0/formats/game.hpp"
#include "core/schema/binary.hpp"
#include "core/storage/cells.hpp"
#include "core/world/tick_rate.hpp"
#include "net/conversation.hpp"

namespace orrery::fuzz {
namespace {

using detail::Internals;
using testing::HasSubstr;

auto refuses(Code code, const std::string& words) {
  return testing::Throws<Error>(testing::AllOf(testing::Property(&Error::code, code),
                                               testing::Property(&Error::what, HasSubstr(words))));
}

Bytes bytes(std::initializer_list<int> values) {
  Bytes result;
  for (const int value : values) result.push_back(static_cast<std::byte>(value));
  return result;
}

const Type& described(std::initializer_list<int> values) {
  const Bytes description = bytes(values);
  ByteReader in{description};
  return read_type(in);
}

TEST(TypeFinds, AHugeRecordTakesNoMemoryUntilItHasAValue) {
  const Type& huge = described({19, 1, 'H', 2, 1, 'a', 16, 0, 0, 0xf0, 0, 5, 1, 'b', 11});
  EXPECT_EQ(huge.prototype, nullptr);
  const Value value{huge};
  EXPECT_TRUE(to_bytes(huge, Value{value}.data()) == Bytes(0xf00000 + 1));
}

TEST(TypeFinds, ANumberWithNoNameDoesNotMigrateIntoAnEnumerationOfBool) {
  const Type& wider = described({13, 4, 'S', 'i', 'd', 'e', 5, 1, 4, 'l', 'e', 'f', 't', 0});
  const auto converted = [&](int number) {
    Value value{wider};
    from_bytes(bytes({number}), wider, value.data());
    const Value side = Migration{Game{}, DataLoss::allow}.convert(value, type_of<fair::Side>());
    return to_bytes(side.type(), side.data());
  };
  EXPECT_EQ(converted(0), to_bytes(fair::Side::left));
  EXPECT_THAT([&] { converted(5); }, refuses(Code::type_conflict, "holds 5, which does not fit"));
}

TEST(TypeFinds, VectorsAndQuaternionsAreAFewNumbers) {
  EXPECT_THAT([] { described({15, 3, 0, 0, 0, 9}); }, refuses(Code::bad_data, "3 of f32"));
  EXPECT_THAT([] { described({14, 5, 0, 0, 0, 9}); }, refuses(Code::bad_data, "5 of f32"));
  EXPECT_THAT([] { described({14, 3, 0, 0, 0, 11}); }, refuses(Code::bad_data, "3 of text"));
}

TEST(TypeFinds, AnEnumeratorFitsItsInteger) {
  EXPECT_THAT([] { described({13, 1, 'E', 0, 1, 1, 'x', 2}); }, refuses(Code::bad_data, "E::x is 2"));
  EXPECT_THAT([] { enumeration_type("E", type_of<std::uint8_t>(), {{"x", -1}}); },
              refuses(Code::invalid_argument, "E::x is -1"));
  EXPECT_EQ(enumeration_type("E", type_of<std::int8_t>(), {{"x", -128}}).enumerators.size(), 1U);
}

TEST(ValueFinds, TheByteOfAnEmptyValueIsZero) {
  EXPECT_EQ(from_bytes<std::vector<fair::Flagged>>(bytes({2, 0, 0})).size(), 2U);
  EXPECT_THAT([] { from_bytes<std::vector<fair::Flagged>>(bytes({2, 0, 1})); },
              refuses(Code::bad_data, "Flagged"));
}

TEST(ValueFinds, JsonDoesNotEndAtAZeroByte) {
  using namespace std::string_view_literals;
  EXPECT_THAT([] { from_json<fair::Age>("{\"ticks\": 1}\0 the rest"sv); },
              refuses(Code::bad_data, "zero byte"));
}

void reload(const World& world) { Snapshot::decode(world.game(), world.snapshot().encode()); }

TEST(SnapshotFinds, TheListOfFreeIdsHoldsOnlyFreeOnesAndEnds) {
  const auto with_first_free_id = [](detail::Location location) {
    return [location] {
      World world{Game{}};
      const std::vector<Entity> ids = world.spawn_many(2, fair::Age{});
      world.despawn(ids[1]);
      *const_cast<detail::Location*>(Internals::state(world).index().at<detail::Location>(0, 1)) = location;
      reload(world);
    };
  };
  with_first_free_id({2, 0, detail::no_free_id})();
  const auto is_refused = refuses(Code::bad_data, "free ids");
  EXPECT_THAT(with_first_free_id({2, 0, 0}), is_refused) << "Next comes a live one";
  EXPECT_THAT(with_first_free_id({2, 0, 1}), is_refused) << "A circle";
  EXPECT_THAT(with_first_free_id({0x7fffffff, 0, detail::no_free_id}), is_refused) << "It is retired";
}

TEST(DeltaFinds, AWorldDoesNotStepPastTheLastTickThatLoads) {
  const Game game;
  World world{game};
  Internals::tick(world) = (std::uint64_t{1} << 53U) - 2;
  world.step();
  EXPECT_THAT([&] { world.step(); }, refuses(Code::limit, "the last tick"));
  EXPECT_EQ(Snapshot::decode(game, world.snapshot().encode()).tick(), (std::uint64_t{1} << 53U) - 1);
}

TEST(DeltaFinds, NoLiveIdStaysDeepInTheListOfFreeOnes) {
  World world{Game{}};
  for (const Entity entity : world.spawn_many(8, fair::Age{})) world.despawn(entity);
  const Snapshot base = world.snapshot();
  const std::uint32_t head = Internals::state(world).first_free;
  const auto decode = [&] { return Delta::decode(base, diff(base, world.snapshot()).encode()).after(); };
  world.spawn(fair::Age{});
  EXPECT_EQ(decode().hash(), world.hash());

  world.restore(base);
  Internals::writable_state(world)->first_free = 2;
  ASSERT_EQ(world.spawn(fair::Age{}).index, 2U);
  Internals::writable_state(world)->first_free = head;
  EXPECT_THAT(decode, refuses(Code::bad_data, "free ids"));
}

TEST(SnapshotFinds, TheClockIsPossible) {
  World late{Game{}};
  Internals::tick(late) = ~0ULL;
  EXPECT_THAT([&] { reload(late); }, refuses(Code::bad_data, "its tick"));
  for (const double rate : {0.0, -1.0, std::numeric_limits<double>::quiet_NaN()}) {
    World world{Game{}};
    world.set_resource(detail::OwnTickRate{rate});
    EXPECT_THAT([&] { reload(world); }, refuses(Code::bad_data, "tick rate"));
  }
}

TEST(SnapshotFinds, AMigrationLeavesTheClockPossible) {
  World old{Game{}};
  old.set_resource(Value{record_type("OwnTickRate", {{"other", type_of<double>()}})});
  const Game game;
  game.declare<detail::OwnTickRate>();
  EXPECT_THAT([&] { Migration(game, DataLoss::allow).convert(old); },
              refuses(Code::invalid_argument, "tick rate"));
}

TEST(SnapshotFinds, AResourceBelongsToNoSystem) {
  World world{Game{}};
  world.set_resource(fair::Tally{});
  writable_cells(*Internals::writable_state(world))[0].system = "count";
  EXPECT_THAT([&] { reload(world); }, refuses(Code::bad_data, "names a system"));
}

class AgentFinds : public testing::Test {
 protected:
  void expect_failure(const std::string& words) {
    EXPECT_THAT([&] { world.step(); }, refuses(Code::tick_failed, words));
  }

  World world = fair::make_world(fair::make_game());
};

TEST_F(AgentFinds, APlanInAnUnknownPhaseFailsTheTick) {
  world.each([](agents::AgentPlan& plan) { plan.phase = static_cast<PlanView::Phase>(9); });
  expect_failure("plan is damaged");
}

TEST_F(AgentFinds, APlanThatUndoesAStepThatItLacksFailsTheTick) {
  world.each([](agents::AgentPlan& plan) {
    plan.phase = PlanView::Phase::undoing;
    plan.step = 7;
  });
  expect_failure("plan is damaged");
}

TEST_F(AgentFinds, ASearchWithAnUnknownActionFailsTheTick) {
  world.each([](agents::AgentPlan& plan) {
    for (agents::Search& search : plan.search) search.options[0].action = 99;
  });
  expect_failure("plan is damaged");
}

TEST_F(AgentFinds, MailOfATypeThatIsNotAsItIsListedFailsTheTick) {
  world.patch_resource([](agents::AgentDirectory& directory) {
    for (auto& stored : directory.types) ++stored.shape;
  });
  expect_failure("the agents' description of");
}

TEST_F(AgentFinds, ATimerWithAHugePeriodDoesNotComeRoundAtOnce) {
  EXPECT_EQ((agents::Timer{1, 5, ~0ULL - 1, {}}.next(6)), agents::never);
}

using protocol::Schema;

ORRERY_NO_DANGLING const Type& nested_arrays(const std::string& name,
                                             std::initializer_list<std::uint32_t> lengths) {
  const Type* type = &type_of<std::uint8_t>();
  for (const std::uint32_t length : lengths) type = &array_type(*type, length);
  return record_type(name, {{"cells", *type}});
}

TEST(ProtocolFinds, NestedArraysDoNotMakeMillionsOfSlots) {
  const Type& vast = nested_arrays("Vast", {16, 16, 16, 16});
  EXPECT_THAT([&] { Mirror(Schema{1, {{&vast}}}); }, refuses(Code::limit, "65,536"));
  Game game;
  game.replicate(vast);
  EXPECT_THAT([&] { Feed{World{game}.snapshot()}; }, refuses(Code::limit, "65,536"));

  Schema many{1};
  for (int number = 0; number < 33; ++number)
    many.components.push_back({&nested_arrays("Large" + std::to_string(number), {16, 16, 16, 8})});
  EXPECT_THAT([&] { Mirror{many}; }, refuses(Code::limit, "1,048,576"));
}

TEST(ProtocolFinds, AWelcomeHasATickRateAndOnlyRecords) {
  EXPECT_THAT([] { protocol::decode_schema(encode(Schema{0})); }, refuses(Code::bad_data, "tick rate"));
  EXPECT_THAT([] { protocol::decode_schema(encode(Schema{.tick_rate = 1, .events = {&type_of<float>()}})); },
              refuses(Code::bad_data, "no record"));
}

TEST(ProtocolFinds, ARefusedWelcomeLeavesTheSessionAsItWas) {
  protocol::Conversation client{{}, {}};
  const Bytes hello = client.begin();
  const Schema twice{1, {{&type_of<fair::Age>()}, {&type_of<fair::Age>()}}};
  EXPECT_THAT([&] { client.take(encode(protocol::Welcome{{"hall", "", "ada", "session"}, twice})); },
              refuses(Code::bad_data, "twice"));
  EXPECT_EQ(client.begin(), hello);
}

TEST(ProtocolFinds, AnEditStaysWithinItsSlots) {
  struct Lever {
    fair::Side side;
    std::uint8_t notch;
  };
  const auto edit = [](std::initializer_list<int> row) {
    Bytes update = bytes({4, 0, 0, 0, 0, 0, 0, 0, 0, /*add*/ 1, 1, 0, 1, 0, 0, /*edit*/ 2, 1});
    std::ranges::copy(bytes(row), std::back_inserter(update));
    return [update] { Mirror{Schema{1, {{&type_of<Lever>()}}}}.apply(update); };
  };
  EXPECT_THAT(edit({1, 1, 4}), refuses(Code::bad_data, "impossible Side"));
  EXPECT_THAT(edit({1, 2, 0x80, 4}), refuses(Code::bad_data, "impossible u8"));
  EXPECT_THAT(edit({1, 4}), refuses(Code::bad_data, "does not have"));
  EXPECT_THAT(edit({1, 2, 0x80, 0x80, 0x80, 0x80, 0x10}), refuses(Code::bad_data, "32 bits"));
}

}  // namespace
}  // namespace orrery::fuzz
