#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <orrery/host/host.hpp>

namespace orrery {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

struct Note {
  std::string text;
};
/// An input that makes a world send a note: to a world, "#topic" or "*".
struct Dictation {
  std::string to;
  std::string text;
};
struct Journal {
  std::vector<std::string> lines;
};

std::string line_for(const Message& message) {
  const std::string answering = message.reply_to ? " re " + std::to_string(message.reply_to) : "";
  if (const auto note = message.read<Note>()) return message.from + ": " + note->text + answering;
  const Undelivered why = message.read<Undelivered>().value();
  const char* reasons[] = {"full", "unknown", "deaf", "failed", "gone", "rejected"};
  return why.world + " " + reasons[static_cast<int>(why.reason)] + answering;
}

Game talking_game(std::uint32_t outbox_capacity = 1024) {
  Game game;
  add_messages(game, outbox_capacity);
  game.on_start([](World& world) { world.set_resource(Journal{}); });
  game.system("read", [](Events<Message> messages, Resource<Journal> journal, Resource<Outbox> outbox) {
    for (const Message& message : messages) {
      const std::string text = message.read<Note>().value_or(Note{}).text;
      if (text == "poison") throw std::runtime_error{"poisoned"};
      if (text == "ping") outbox->reply(message, Note{"pong"});
      if (text == "follow") outbox->subscribe("news");
      if (text == "unfollow") outbox->unsubscribe("news");
      journal->lines.push_back(line_for(message));
    }
  });
  game.system("write", [](Events<Dictation> dictations, Resource<Outbox> outbox) {
    for (const auto& [to, text] : dictations) {
      if (to == "*") {
        outbox->broadcast(Note{text});
      } else {
        to.starts_with('#') ? outbox->publish(to.substr(1), Note{text}) : outbox->send(to, Note{text});
      }
    }
  });
  return game;
}

class Bus : public testing::Test {
 protected:
  Bus() {
    for (const char* name : {"c", "b", "a"}) host.create(name, game);
    host.listen([this](const Message& message) { heard.push_back(line_for(message)); });
  }
  void say(const char* from, const char* to, const char* text) {
    ASSERT_TRUE(host.input(from, Dictation{to, text}));
  }
  void settle() {
    for (int tick = 0; tick < 4; ++tick) host.step();
  }
  std::vector<std::string> journal(const char* name) { return host.find(name)->resource<Journal>().lines; }

  Game game = talking_game();
  Host host{4};
  std::vector<std::string> heard;
};

TEST_F(Bus, DeliversAtTheNextTickOnceEachInOrderAndCarriesReplies) {
  say("b", "c", "ping");
  say("a", "c", "one");
  say("a", "c", "two");
  host.step();
  EXPECT_THAT(journal("c"), IsEmpty());
  host.step();
  EXPECT_EQ(journal("c").size(), 3U);
  settle();
  EXPECT_THAT(journal("c"), ElementsAre("a: one", "a: two", "b: ping"));
  EXPECT_THAT(journal("b"), ElementsAre("c: pong re 1"));
  EXPECT_THAT(host.find("a")->resource<Outbox>().messages, IsEmpty());
}

TEST_F(Bus, ReachesTopicsEveryoneAndHostCode) {
  std::vector<std::string> news;
  const Subscription subscription =
      host.subscribe("news", [&](const Message& message) { news.push_back(line_for(message)); });
  host.send("b", Note{"follow"});
  say("a", "#news", "extra");
  say("a", "*", "hello");
  EXPECT_EQ(host.send("c", Note{"ping"}).number, 2U);
  settle();
  host.publish("news", Note{"unfollow"});
  settle();
  host.unsubscribe(subscription);
  host.publish("news", Note{"unread"});
  settle();
  EXPECT_THAT(journal("a"), IsEmpty());
  EXPECT_THAT(journal("b"), ElementsAre(": follow", "a: extra", "a: hello", ": unfollow"));
  EXPECT_THAT(journal("c"), ElementsAre(": ping", "a: hello"));
  EXPECT_THAT(news, ElementsAre("a: extra", ": unfollow"));
  EXPECT_THAT(heard, ElementsAre("a: hello", "c: pong re 2"));
}

TEST_F(Bus, TellsTheSenderOfEachMessageThatDoesNotArrive) {
  host.create("mute", Game{});
  host.configure("b", [](WorldSettings& settings) { settings.max_waiting = 1; });
  host.configure("c", [](WorldSettings& settings) { settings.on_failure = OnFailure::drop_input; });
  host.pause("b");
  for (const char* to : {"b", "b", "nobody", "mute"}) say("a", to, "hello");
  say("a", "c", "poison");
  say("a", "c", "antidote");
  settle();
  EXPECT_EQ(host.send("b", Note{}).undelivered.value().reason, Undelivered::Reason::full);
  host.destroy("b");
  settle();
  EXPECT_THAT(journal("a"), ElementsAre("b full re 2", "nobody unknown re 3", "mute deaf re 4",
                                        "c rejected re 5", "b gone re 1"));
  EXPECT_THAT(journal("c"), ElementsAre("a: antidote"));

  host.send("a", Note{"poison"});
  host.step();
  EXPECT_EQ(host.send("a", Note{}).undelivered.value().reason, Undelivered::Reason::failed);
}

TEST_F(Bus, AnUndoneTickSendsNothing) {
  host.create("small", talking_game(1));
  say("small", "a", "one");
  say("small", "a", "two");
  EXPECT_THAT(host.step().at(0).message, HasSubstr("the outbox is full"));
  settle();
  EXPECT_THAT(journal("a"), IsEmpty());
}

TEST_F(Bus, AForkAndARewindDeliverNothing) {
  const Snapshot before = host.find("a")->snapshot();
  say("a", "b", "pay");
  host.step();
  host.fork("a", "what-if");
  say("what-if", "b", "pay");
  settle();
  host.find("a")->restore(before);
  say("a", "b", "pay");
  settle();
  host.configure("what-if", [](WorldSettings& settings) { settings.muted = false; });
  say("what-if", "b", "hello");
  settle();
  EXPECT_THAT(journal("b"), ElementsAre("a: pay", "what-if: hello"));
}

TEST_F(Bus, ASavedOutboxIsSentAgainAndTheReceiverDropsRepeats) {
  say("a", "b", "pay");
  host.step();
  const Bytes sender = host.find("a")->snapshot().encode();
  for (int lead = 0; lead < 2; ++lead, host.step()) {
    Host resumed;
    resumed.add("a", Snapshot::decode(game, sender).fork());
    const World& receiver = resumed.add("b", host.find("b")->fork());
    resumed.step_until(5);
    EXPECT_THAT(receiver.resource<Journal>().lines, ElementsAre("a: pay")) << lead;
  }
}

TEST_F(Bus, ANameThatStartsAgainIsHeardAndHasNoOldSubscription) {
  host.send("a", Note{"follow"});
  for (int life = 0; life < 3; ++life) {
    say("a", "b", "hello");
    host.step();
    if (life == 0) {
      host.reset("a");
    } else {
      host.destroy("a");
      host.create("a", game);
    }
  }
  host.publish("news", Note{"extra"});
  settle();
  EXPECT_THAT(journal("b"), ElementsAre("a: hello", "a: hello", "a: hello"));
  EXPECT_THAT(journal("a"), IsEmpty());
}

TEST_F(Bus, ANameThatStartedAgainWhileTheReceiverWasAwayIsHeard) {
  say("a", "b", "one");
  say("c", "b", "one");
  settle();
  World away = host.remove("b");
  host.reset("a");
  host.destroy("c");
  host.add("b", std::move(away));
  host.create("c", game);
  say("a", "b", "two");
  say("c", "b", "two");
  settle();
  EXPECT_THAT(journal("b"), ElementsAre("a: one", "c: one", "a: two", "c: two"));
}

TEST_F(Bus, AWorldThatLeavesAndComesBackSendsNothingTwice) {
  say("a", "b", "pay");
  host.step();
  host.pause("a");
  settle();
  host.add("a", host.remove("a"));
  settle();
  EXPECT_THAT(journal("b"), ElementsAre("a: pay"));
}

TEST_F(Bus, AResetRepeatsWhatStartHooksSendButNotWhatATemplatesTickSent) {
  Game polite = talking_game();
  polite.on_start(
      [](World& world) { world.patch_resource([](Outbox& outbox) { outbox.send("b", Note{"hello"}); }); });
  host.add("new", World{polite});
  World played{game};
  played.step({Value::of(Dictation{"b", "pay"})});
  host.add("played", std::move(played));
  settle();
  host.reset("new");
  host.reset("played");
  say("played", "b", "again");
  settle();
  EXPECT_THAT(journal("b"), ElementsAre("new: hello", "played: pay", "new: hello", "played: again"));
}

TEST_F(Bus, ARewoundReceiverHearsASenderThatHasStartedAgain) {
  say("a", "b", "one");
  settle();
  const Snapshot early = host.find("b")->snapshot();
  host.reset("a");
  settle();
  host.find("b")->restore(early);
  say("a", "b", "two");
  settle();
  EXPECT_THAT(journal("b"), ElementsAre("a: one", "a: two"));
}

TEST_F(Bus, NoSenderLearnsOfAForkThatOverheardIt) {
  host.fork("b", "what-if");
  say("a", "*", "hello");
  host.step();
  host.destroy("what-if");
  settle();
  EXPECT_THAT(journal("a"), IsEmpty());
}

TEST_F(Bus, AWorldWithAFullOutboxDropsOnlyTheMessageThatFailsItsTick) {
  host.create("busy", talking_game(2), {}, {.on_failure = OnFailure::drop_input});
  for (int tick = 0; tick < 2; ++tick) {
    for (int ping = 0; ping < 2; ++ping) say("a", "busy", "ping");
    if (tick == 1) say("c", "busy", "poison");
    host.step();
  }
  const std::vector<Failure> failures = host.step();
  ASSERT_EQ(failures.size(), 1U);
  EXPECT_EQ(failures[0].message, "poisoned");
  EXPECT_THAT(journal("busy"), ElementsAre("a: ping", "a: ping", "a: ping", "a: ping"));
}

TEST_F(Bus, EachDroppedMessageIsReportedWithItsOwnFailure) {
  host.create("busy", talking_game(1), {}, {.on_failure = OnFailure::drop_input});
  say("busy", "a", "one");
  say("busy", "a", "two");
  host.send("busy", Note{"poison"});
  const std::vector<Failure> failures = host.step();
  ASSERT_EQ(failures.size(), 2U);
  EXPECT_THAT(failures[0].message, HasSubstr("the outbox is full"));
  EXPECT_EQ(failures[1].message, "poisoned");
}

TEST_F(Bus, ASenderDoesNotSleepThroughARefusal) {
  say("a", "nobody", "hello");
  host.step();
  host.sleep("a");
  host.step();
  EXPECT_THAT(journal("a"), ElementsAre("nobody unknown re 1"));
}

TEST_F(Bus, WakesASleeperAndRefusesATypeWithOtherFields) {
  host.sleep("b");
  host.step();
  host.send("b", Value{record_type("Note", {{"pitch", type_of<float>()}})});
  EXPECT_THAT(host.step().at(0).message, HasSubstr("the Note from host code has other fields"));
}

TEST(Lockstep, GivesTheSameHashesAtAnyThreadCountAndOrderOfAdding) {
  constexpr std::uint32_t count = 40;
  Game game = talking_game();
  game.system("chat", [](Resource<Outbox> outbox, Random& random) {
    outbox->send("w" + std::to_string(random.below(count)), Note{random.chance(0.5F) ? "ping" : "hello"});
  });
  const auto hashes = [&](unsigned threads, bool reversed) {
    Host host{threads};
    for (std::uint32_t at = 0; at < count; ++at) {
      const std::uint32_t number = reversed ? count - 1 - at : at;
      host.create("w" + std::to_string(number), game, {.seed = number}, {.max_waiting = 3});
    }
    for (int tick = 0; reversed && tick < 20; ++tick) host.step();
    host.step_until(20);
    std::map<std::string, std::uint64_t> all;
    for (const World& world : host.worlds()) all[world.name()] = world.hash();
    EXPECT_GT(host.find("w0")->resource<Journal>().lines.size(), 10U);
    return all;
  };
  EXPECT_EQ(hashes(1, false), hashes(8, true));
}

}  // namespace
}  // namespace orrery
