#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <orrery/host/host.hpp>
#include <orrery/host/requests.hpp>

namespace orrery {
namespace {

using namespace std::chrono_literals;
using testing::ElementsAre;
using testing::IsEmpty;

struct Ring {
  double seconds = 0;
};
/// What has come, with -1 for an alarm that was refused.
struct Rung {
  std::vector<double> seconds;
};

class Alarms : public testing::Test {
 public:
  Alarms() {
    add_messages(game);
    game.on_start([](World& world) { world.set_resource(Rung{}); });
    game.system("wind", [](Events<Ring> wishes, Events<Message> messages, Resource<Outbox> outbox,
                           Resource<Rung> rung) {
      for (const Ring& wish : wishes) set_alarm(*outbox, Seconds{wish.seconds}, wish);
      for (const Message& message : messages)
        rung->seconds.push_back(message.read<Ring>().value_or(Ring{-1}).seconds);
    });
    host.create("home", game, {}, {.max_waiting = 3});
  }

  std::vector<Failure> wind(double seconds) {
    EXPECT_TRUE(host.input("home", Ring{seconds}));
    return host.step();
  }
  std::vector<double> rung_after(std::chrono::seconds span) {
    time += span;
    host.step();
    return host.find("home")->resource<Rung>().seconds;
  }

  Game game;
  WallTime time;
  Host host{{.threads = 1, .wall_clock = [this] { return time; }}};
};

TEST_F(Alarms, RingOnceInOrderAndWakeTheirWorld) {
  for (const double seconds : {30, 10, 20}) wind(seconds);
  host.sleep("home");
  const Host::Clock::time_point due = host.next_due();
  EXPECT_LE(due, Host::Clock::now() + 10s);
  EXPECT_THAT(rung_after(9s), IsEmpty());
  EXPECT_THAT(rung_after(11s), ElementsAre(10, 20));
  EXPECT_THAT(rung_after(99s), ElementsAre(10, 20, 30));
}

TEST_F(Alarms, AreBoundedAndEndWithAReset) {
  for (const double seconds : {1, 2, 3, 4}) wind(seconds);
  EXPECT_FALSE(host.send_at("home", time, Ring{}));
  EXPECT_THAT(rung_after(0s), ElementsAre(-1));
  host.reset("home");
  EXPECT_THAT(rung_after(9s), IsEmpty());
  EXPECT_THAT(wind(-1).at(0).message, testing::HasSubstr("from 0 to 100 years"));
}

}  // namespace
}  // namespace orrery
