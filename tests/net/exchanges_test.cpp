#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <fstream>

#include <orrery/net/feed.hpp>

#include "net/exchange.hpp"
#include "net/exchange_game.hpp"
#include "net/messages.hpp"

namespace orrery::test {
namespace {

using protocol::Conversation;
using protocol::Reason;

/// Plays the steps of an exchange to the C++ client.
class Replay {
 public:
  explicit Replay(const Json& join) : client(join_of(join), {}), sent{client.begin()} {}

  void take(const Json& step) {
    if (step.contains("sent")) {
      ASSERT_FALSE(sent.empty());
      EXPECT_EQ(to_hex(sent.front()), step["sent"].get<std::string>());
      sent.pop_front();
      return;
    }
    EXPECT_THAT(sent, testing::IsEmpty());
    if (step.contains("rooms")) {
      EXPECT_EQ(listing_of(from_hex(step["receive"])), nlohmann::json(step["rooms"]));
      return;
    }
    if (step.contains("receive")) receive(from_hex(step["receive"]), step.contains("fails"));
    if (step.contains("input")) send(step["input"]);
    if (step.contains("leave")) client.leave();
    if (step.contains("drop")) sent.push_back(client.begin());
    if (step.contains("expect")) {
      EXPECT_EQ(state_of(client), nlohmann::json(step["expect"]));
    } else if (step.contains("ends")) {
      EXPECT_EQ(ending_, static_cast<Reason>(step["ends"].get<int>()));
    }
    now_ += std::chrono::seconds{1};
    while (std::optional<Bytes> message = client.next_to_send(now_)) sent.push_back(*std::move(message));
  }

  Conversation client;
  std::deque<Bytes> sent;

 private:
  void receive(const Bytes& message, bool fails) try {
    client.take(message);
    EXPECT_FALSE(fails);
  } catch (const Disconnected& goodbye) {
    ending_ = goodbye.reason();
  } catch (const Error& error) {
    EXPECT_TRUE(fails && error.code() == Code::bad_data) << error.what();
  }

  void send(const Json& input) {
    const Type& type =
        **std::ranges::find(client.welcome().schema.inputs, input["type"].get<std::string>(), &Type::name);
    Value value{type};
    from_json(input["value"].dump(), type, value.data());
    visit_entities(type, value.data(), [&](Entity& target) { target = client.mirror()->local_id(target); });
    client.send(value);
  }

  std::optional<Reason> ending_;
  protocol::Allowance::Time now_;
};

TEST(Exchanges, TheClientPassesEach) {
  int files = 0;
  for (const auto& entry : std::filesystem::directory_iterator{exchanges}) {
    if (entry.path().extension() != ".json") continue;
    const Json exchange = Json::parse(std::ifstream{entry.path()});
    Replay replay{exchange["join"]};
    for (int number = 0; const Json& step : exchange["steps"]) {
      SCOPED_TRACE(std::format("{}, step {}", entry.path().filename().string(), number++));
      replay.take(step);
    }
    EXPECT_THAT(replay.sent, testing::IsEmpty());
    ++files;
  }
  EXPECT_GE(files, 14);
}

// The rest shows that a server still sends what the files hold.

using namespace recorded;

/// A server for one player, which writes down what passes.
class Recording : public testing::Test {
 protected:
  Recording() {
    world.step({player_joins("ada", "Ada")});
    player = find_player(world, "ada");
    note_sent();
  }
  void TearDown() override {
    std::string text = "{\"join\": " + join_.dump() + ",\n \"steps\": [";
    for (const Json& step : steps_) text += (&step == steps_.data() ? "\n  " : ",\n  ") + step.dump();
    text += "\n]}\n";
    const auto path =
        exchanges / (testing::UnitTest::GetInstance()->current_test_info()->name() + std::string{".json"});
    EXPECT_EQ(Json::parse(std::ifstream{path}), Json::parse(text));
  }

  void add(const Json& step) {
    steps_.push_back(step);
    replay.take(step);
    note_sent();
  }
  void receive(ByteView message) { add({{"receive", to_hex(message)}}); }
  void welcome(std::uint64_t last_input = 0, const std::string& room = "hall") {
    viewer = Viewer{player};
    feed = Feed{world.light_snapshot()};
    receive(encode(protocol::Welcome{{room, "room", "ada", "s3cret.ada", "", player, last_input, 3, 1000},
                                     feed.schema()}));
    progress.applied = last_input;
    update();
  }
  ByteView next_update() {
    feed.advance(world.light_snapshot());
    return feed.update_for(viewer, progress);
  }
  void update() {
    receive(next_update());
    steps_.push_back({{"expect", state_of(replay.client)}});
  }
  void walk(float x, const Json& towards = nullptr) {
    add({{"input", {{"type", "Walk"}, {"value", {{"x", x}, {"towards", towards}, {"word", "é"}}}}}});
  }
  /// Gives the room the inputs that have come, and returns their numbers.
  std::vector<std::uint64_t> tick() {
    std::vector<std::uint64_t> numbers;
    std::vector<Value> inputs;
    for (const Bytes& message : std::exchange(arrived_, {})) {
      const protocol::Input input = protocol::decode_input(message);
      inputs.push_back(player_sends("ada", from_bytes<Walk>(input.value), input.number));
      numbers.push_back(input.number);
    }
    world.step(inputs);
    feed.hand_out_events(world, std::array{&viewer});
    progress.applied = world.get<PlayerSeat>(player).last_input;
    return numbers;
  }
  void drop() {
    arrived_.clear();
    add({{"drop", true}});
  }
  void end_with(Reason reason) {
    receive(encode(protocol::Goodbye{reason, "that is all"}));
    add({{"ends", static_cast<int>(reason)}});
  }
  nlohmann::json seen() const { return state_of(replay.client)["entities"]; }

 private:
  void note_sent() {
    for (Bytes& message : std::exchange(replay.sent, {})) {
      steps_.push_back({{"sent", to_hex(message)}});
      if (protocol::kind_of(message) == protocol::Message::input) arrived_.push_back(std::move(message));
    }
  }

  const Json join_{{"want", 1},
                   {"kind", "room"},
                   {"name", "Ada"},
                   {"token", "0123456789abcdef0123456789abcdef0123456789abcdef"}};
  std::vector<Json> steps_;
  std::vector<Bytes> arrived_;

 protected:
  World world{exchange_game()};
  Entity player;
  Feed feed{world.light_snapshot()};
  Viewer viewer;
  InputProgress progress;
  Replay replay{join_};
};

using testing::ElementsAre;

TEST_F(Recording, values) {
  const Entity entity = world.spawn(Everything{}, Wide{}, Marked{});
  welcome();
  Everything value{true,           -128, -300, -70'000,     4'000'000'000,
                   -5'000'000'000, 0.1,  -2.4, Mood::angry, {1.3F, -2, 900}};
  value.long_array[16] = 9;
  value.places = {{0.1F, 2, 3, 4}, {}};
  value.inner = {-1.5e-7F, 0, 3.25F, 65'535};
  world.set(entity, value);
  world.set(entity, Label{"Grüße, 世界", 7});
  update();
  EXPECT_EQ(seen()["1v1"]["Everything"]["at"].dump(), "[1.25,-2.0,900.0]");
  value.tiny = 127;
  value.flag = false;
  value.inner.heading = 0;
  world.set(entity, value);
  world.set(entity, Label{"", std::nullopt});
  world.patch(entity, [](Wide& wide) { wide.first[3] = -1; });
  update();
  world.patch(entity, [](Wide& wide) { wide.second[15] = 2.5F; });
  update();
  world.patch(entity, [](Wide& wide) { wide.last = "end"; });
  world.spawn(value);
  update();
}

TEST_F(Recording, entities) {
  const Entity first = world.spawn(Place{1});
  const Entity far = world.spawn(Place{30});
  world.set(player, Friends{far, {first, {}}});
  world.set_resource(Tide{1});
  welcome();
  world.despawn(first);
  world.spawn(Place{1}, Coins{9}, OwnedBy{player});
  world.set(far, Place{9});
  world.set_resource(Tide{2});
  update();
  EXPECT_EQ(seen()["0v1"]["Friends"].dump(), R"({"best":"2v1","others":[null,null]})");
  world.remove<Place>(far);
  world.set(far, Marked{});
  world.remove_resource<Tide>();
  update();
  // A missed delta brings a baseline.
  world.despawn(far);
  feed.advance(world.light_snapshot());
  world.spawn(Label{"late"});
  update();
}

TEST_F(Recording, busy) {
  welcome();
  Random random{3};
  for (int look = 0; look < 12; ++look) {
    for (int change = 0; change < 15; ++change) {
      const Snapshot before = world.snapshot();
      stir(world, random);
      if (!world.has<Place>(player)) world.restore(before);
    }
    update();
  }
  EXPECT_GT(seen().size(), 4U);
}

TEST_F(Recording, inputs) {
  world.spawn(Marked{});
  welcome();
  walk(1, "1v1");
  walk(-1);
  walk(2);
  walk(3);
  EXPECT_THAT(tick(), ElementsAre(1, 2, 3));
  update();
  EXPECT_EQ(state_of(replay.client)["events"].size(), 2U);
  EXPECT_THAT(tick(), ElementsAre(4));
  progress.durable = 4;
  update();
  add({{"leave", true}});
  end_with(Reason::left);
}

TEST_F(Recording, resume) {
  welcome();
  walk(1);
  tick();
  progress.durable = 1;
  update();
  const Snapshot durable = world.snapshot();
  walk(2);
  tick();
  update();
  walk(3);
  drop();
  world.restore(durable);
  welcome(1);
  EXPECT_THAT(tick(), ElementsAre(2, 3));
  update();
  EXPECT_EQ(seen()["0v1"]["Place"]["x"], 6);
  drop();
  end_with(Reason::expired);
}

TEST_F(Recording, rewind) {
  welcome();
  const Snapshot start = world.snapshot();
  walk(1);
  walk(2);
  tick();
  progress.durable = 2;
  update();
  walk(4);
  drop();
  world.restore(start);
  progress.durable = 0;
  welcome(0);
  EXPECT_THAT(tick(), ElementsAre(1));
  update();
  EXPECT_EQ(seen()["0v1"]["Place"]["x"], 4);
}

TEST_F(Recording, move) {
  world.spawn(Label{"old room"});
  welcome();
  walk(1);
  tick();
  update();
  world = World{world.game()};
  world.spawn(Label{"new room"});
  player = world.spawn(PlayerSeat{"ada", "Ada", 1}, Place{1});
  receive(encode(
      protocol::Welcome{{"stairs", "room", "ada", "s3cret.ada", "", {9, 1}, 1, 3, 1000}, feed.schema()}));
  welcome(1, "cellar");
  walk(1);
  EXPECT_THAT(tick(), ElementsAre(2));
  update();
  end_with(Reason::removed);
}

TEST_F(Recording, missed_delta) {
  welcome();
  world.set(player, Place{1});
  next_update();
  world.set(player, Place{1, 1});
  add({{"receive", to_hex(next_update())}, {"fails", true}});
}

TEST_F(Recording, cut_delta) {
  welcome();
  world.set(player, Label{"cut short"});
  const ByteView delta = next_update();
  add({{"receive", to_hex(delta.first(delta.size() - 3))}, {"fails", true}});
}

TEST_F(Recording, refused) { end_with(Reason::full); }

}  // namespace
}  // namespace orrery::test
