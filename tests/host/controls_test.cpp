#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <glm/vec3.hpp>

#include <orrery/core/notes.hpp>
#include <orrery/host/controls.hpp>
#include <orrery/host/players.hpp>
#include <orrery/host/rooms.hpp>

#include "core/schema/json_document.hpp"
#include "host/key_codes.hpp"
#include "host/player_description.hpp"

namespace orrery {
namespace {

using testing::HasSubstr;
using testing::IsEmpty;
using testing::ThrowsMessage;

enum class Pace : std::uint8_t { slow, fast };
struct Errand {
  float x = 0;
  float throttle = 0;
  std::uint8_t gear = 0;
  Pace pace = Pace::slow;
  glm::vec3 to{};
  Entity whom = {};
  std::string note = {};
};
struct Course {
  int laps = 3;
  Pace pace = Pace::slow;
};
struct Tally {
  int points = 0;
  bool leads = false;
};

Game race() {
  Game game;
  annotate<Errand>(game, {.fields = {{.name = "throttle", .min = 0, .max = 1}}});
  on_input<Errand>(game, [](World&, Entity, const Errand&) {});
  return game;
}

TEST(Keys, HaveOneCodeWhateverPeopleCallThem) {
  for (const auto& [name, code] : {std::pair{"w", "KeyW"},
                                   {"W", "KeyW"},
                                   {"KeyW", "KeyW"},
                                   {"7", "Digit7"},
                                   {" ", "Space"},
                                   {"space", "Space"},
                                   {"left", "ArrowLeft"},
                                   {"click", "Mouse0"},
                                   {"Right click", "Mouse2"},
                                   {"pointer", "Pointer"},
                                   {"-", "Minus"},
                                   {"f", "KeyF"},
                                   {"f11", "F11"},
                                   {"shift", "ShiftLeft"},
                                   {"numpad3", "Numpad3"},
                                   {"\\", "Backslash"}}) {
    EXPECT_EQ(key_code(name), code);
  }
  EXPECT_THAT([] { key_code("spase"); }, ThrowsMessage<Error>(HasSubstr("did you mean 'Space'?")));
  for (const char* name : {"", "__", "ww"}) EXPECT_THROW(key_code(name), Error) << name;
}

TEST(Controls, AreCheckedAgainstTheirInput) {
  Game game = race();
  const auto refuses = [&](Control control, const std::string& why) {
    if (control.input.empty()) control.input = "Errand";
    EXPECT_THAT([&] { add_control(game, control); }, ThrowsMessage<Error>(HasSubstr(why)));
  };
  refuses({"Erand"}, "did you mean 'Errand'?");
  refuses({}, "nothing sends it");
  refuses({.input = "", .keys = {"e"}, .values = {{"throttle", "2"}}}, "from 0 to 1");
  refuses({.input = "", .keys = {"e"}, .values = {{"pace", "quick"}}}, "quick");
  refuses({.input = "", .axes = {{"y", {"a"}, {"d"}}}}, "no field 'y'");
  refuses({.input = "", .axes = {{"gear", {"a"}, {"d"}}}}, "signed number");
  refuses({.input = "", .axes = {{"throttle", {"s"}, {"w"}}}}, "cannot be -1");
  refuses({.input = "", .axes = {{"x", {"a"}, {"KeyA"}}}}, "both sides");
  refuses({.input = "", .axes = {{"x", {"pointer"}}}}, "cannot be held");
  refuses({.input = "", .axes = {{"x"}}}, "has no keys");
  refuses({.input = "", .values = {{"x", "1"}}, .axes = {{"x", {"a"}}}}, "twice");
  refuses({.input = "", .keys = {"e"}, .point = "x"}, "must be a vec2 or a vec3");
  refuses({.input = "", .keys = {"e"}, .target = "to"}, "must be an entity");
  refuses({.input = "", .text = "whom"}, "must be text");
  refuses({.input = "", .keys = {"e"}, .every = Seconds{0.001}}, "not every 0.001");
  refuses({.input = "", .axes = {{"x", {"a"}}}, .every = Seconds{1}}, "only keys repeat");
  EXPECT_THAT(controls_of(game).bindings, IsEmpty());
  EXPECT_THAT([&] { set_score<Tally>(game, "leads"); }, ThrowsMessage<Error>(HasSubstr("must be a number")));
  EXPECT_THAT([&] { set_score<Tally>(game, "points"); }, ThrowsMessage<Error>(HasSubstr("no player sees")));
}

TEST(Controls, AreDescribedForThePageWithTheKindsOfRoom) {
  EXPECT_EQ(describe_for_players(Game{}),
            R"({"kinds":[{"name":"room","doc":"","capacity":16,"spectators":16,"made_by_clients":true,)"
            R"("options":[]}],"controls":[],"score":null,"camera":"fixed"})");
  Game game = race();
  game.parameters<Course>();
  annotate<Course>(game, {.role = Role::parameters, .fields = {{"laps", "Rounds", 1, 9}}});
  add_room_kind(game, {.name = "cup",
                       .doc = "A \"cup\"",
                       .capacity = 2,
                       .parameters = {{"laps", "5"}},
                       .options = {"laps", "pace"}});
  add_control(game, {.input = "Errand", .axes = {{"x", {"a", "left", "A"}, {"d"}}, {"throttle", {}, {"w"}}}});
  add_control(game, {"Errand", "Go", {"click"}, {{"pace", "fast"}}, {}, "to", "whom", "", Seconds{0.5}});
  add_control(game, {.input = "Errand", .text = "note"});
  game.replicate<Tally>();
  set_score<Tally>(game, "points");
  set_player_camera(game, PlayerCamera::follow);
  const JsonDocument wanted{R"({
    "kinds": [{"name": "cup", "doc": "A \"cup\"", "capacity": 2, "spectators": 16, "made_by_clients": true,
      "options": [{"name": "laps", "doc": "Rounds", "default": 5, "min": 1, "max": 9},
                  {"name": "pace", "doc": "", "default": "slow", "choices": ["slow", "fast"]}]}],
    "controls": [
      {"input": "Errand", "label": "Errand", "keys": [], "values": {},
       "axes": [{"field": "x", "negative": ["KeyA", "ArrowLeft"], "positive": ["KeyD"]},
                {"field": "throttle", "negative": [], "positive": ["KeyW"]}],
       "point": "", "target": "", "text": "", "every": 0},
      {"input": "Errand", "label": "Go", "keys": ["Mouse0"], "values": {"pace": "fast"}, "axes": [],
       "point": "to", "target": "whom", "text": "", "every": 0.5},
      {"input": "Errand", "label": "Errand", "keys": ["Enter"], "values": {}, "axes": [],
       "point": "", "target": "", "text": "note", "every": 0}],
    "score": {"component": "Tally", "field": "points"}, "camera": "follow"})"};
  EXPECT_EQ(JsonDocument{describe_for_players(game)}.root().dump(), wanted.root().dump());
}

}  // namespace
}  // namespace orrery
