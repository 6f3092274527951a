#include "net/messages.hpp"
#include "server/serving.hpp"

namespace orrery::test {
namespace {

using protocol::Message;

class Sessions : public Serving {
 protected:
  Sessions() {
    for (const char* name : {"a", "b"}) host.create(name, game);
    listen(game);
  }

  static Tally tally_of(const Client& client) { return client.world().get<Tally>(client.player()); }
  static Savings savings_of(const Client& client) { return client.world().get<Savings>(client.player()); }
  static void send(WebSocket& socket, std::uint64_t number, std::string_view type, const Bytes& value,
                   const Type& shape = type_of<Add>()) {
    socket.send(encode(protocol::Input{number, 0, type, protocol::shape_tag(shape), value}), patience);
  }
  Seating seat(WebSocket& socket) { return protocol::decode_seating(receive(socket, Message::welcome)); }
  /// Applies updates until one brings such an event.
  template <class T>
  T next_event(Client& client) {
    do {
      update(client);
    } while (client.mirror().events<T>().empty() && !HasFailure());
    return client.mirror().events<T>().at(0);
  }

  Game game = ledger_game({{.name = "room"}, {.name = "hasty", .grace = 0s}});
};

TEST_F(Sessions, EachInputAppliesOnceAndInOrderAlsoPastTheWindow) {
  listen(game, {.limits = {.input_rate = 100'000, .input_window = 8}});
  Client client = join(named("a"));
  const std::uint64_t seen = client.tick();
  Tally expected;
  for (std::uint32_t amount = 1; amount <= 300; ++amount) {
    EXPECT_EQ(client.send(Add{amount}), amount);
    expected.add(amount);
  }
  settle(client, 300);
  EXPECT_EQ(tally_of(client), expected);
  EXPECT_EQ(client.progress(), (InputProgress{300, 300}));
  EXPECT_EQ(host.find("a")->get<PlayerSeat>(client.seating().entity).seen_tick, seen);
}

TEST_F(Sessions, ARefusalTellsItsPlayerWhyAndNobodyElse) {
  Client client = join(named("a"));
  Client other = join(named("a"));
  client.send(Add{0});
  EXPECT_EQ(next_event<InputRefused>(client).reason, "that adds nothing");
  client.send(Add{1'000'001});
  const auto refusal = next_event<InputRefused>(client);
  EXPECT_EQ(refusal.number, 2U);
  EXPECT_THAT(refusal.reason, HasSubstr("Add.amount must be at most"));
  EXPECT_THAT([&] { client.send(Gift{1}); }, ThrowsMessage<Error>(HasSubstr("takes no input named 'Gift'")));

  client.send(Say{"hello"});
  do {
    update(other);
    EXPECT_THAT(other.mirror().events<InputRefused>(), testing::IsEmpty());
  } while (other.mirror().events<Said>().empty() && !HasFailure());
  EXPECT_EQ(tally_of(client), Tally{});
}

TEST_F(Sessions, NoRuleSeesAnInputThatTheSchemaDoesNotAllow) {
  WebSocket socket = open(named("a"));
  const Entity player = seat(socket).entity;
  send(socket, 1, "Gift", to_bytes(Gift{5}));
  send(socket, 2, "PlayerCommand", Bytes(9));
  send(socket, 3, "Add", Bytes(3, std::byte{1}));
  send(socket, 4, "Add", Bytes{std::byte{1}, {}, {}, {}, {}});
  send(socket, 9, "Add", to_bytes(Add{9}));
  send(socket, 5, "Add", to_bytes(Add{8}), record_type("Add", {{"amount", type_of<float>()}}));
  socket.send(protocol::encode_leave(6), patience);
  send(socket, 6, "Add", to_bytes(Add{5}));
  const World& world = *host.find("a");
  serve_until([&] { return world.get<PlayerSeat>(player).last_input == 6; });
  EXPECT_EQ(world.get<Tally>(player), (Tally{1, 5}));
  EXPECT_EQ(world.get<Savings>(player).total, 5U);
}

TEST_F(Sessions, AResumeTakesOverFromASocketThatStillLooksOpen) {
  WebSocket old = open(named("a"));
  const Seating first = seat(old);
  const World& world = *host.find("a");
  send(old, 1, "Add", to_bytes(Add{7}));
  serve_until([&] { return world.get<Tally>(first.entity).count == 1; });

  WebSocket fresh = open(resuming(first.session));
  const Seating second = seat(fresh);
  EXPECT_EQ(second.entity, first.entity);
  EXPECT_EQ(second.last_input, 1U);
  EXPECT_EQ(goodbye_on(old).reason, Reason::replaced);
  send(fresh, 1, "Add", to_bytes(Add{7}));
  send(fresh, 2, "Add", to_bytes(Add{1}));
  serve_until([&] { return world.get<PlayerSeat>(first.entity).last_input == 2; });
  EXPECT_EQ(world.get<Tally>(first.entity), (Tally{2, 7 * 31 + 1}));
  EXPECT_EQ(count_of<PlayerSeat>(world), 1U);
}

TEST_F(Sessions, ADroppedPlayerIsAwayUntilTheyResume) {
  const Seating seating = join(named("a")).seating();
  const World& world = *host.find("a");
  serve_until([&] { return world.get<PlayerBadge>(seating.entity).is_away; });
  EXPECT_EQ(metric("orrery_away_players"), 1);
  const Client client = join(resuming(seating.session));
  EXPECT_EQ(client.seating().entity, seating.entity);
  serve_until([&] { return !world.get<PlayerBadge>(seating.entity).is_away; });
}

TEST_F(Sessions, ASessionThatHasEndedOrWasNeverGivenIsRefused) {
  const Seating seating = join({.kind = "hasty"}).seating();
  const World& world = *host.find(seating.room);
  serve_until([&] { return world.size() == 0; });
  const Client other = join(named("a"));
  for (const std::string& token : {seating.session, "0123." + other.seating().player, other.seating().player,
                                   std::string{}, std::string{"x.\0\xff", 4}})
    EXPECT_THAT([&] { join(resuming(token)); }, is_dismissed(Reason::expired, "Join again"));
}

TEST_F(Sessions, TheSamePlayerComingAgainTakesOverTheSeatAndEndsTheOldSession) {
  Client first = join(named("a"));
  settle(first, first.send(Add{4}));
  Client second = join({.token = first.seating().guest_key});
  EXPECT_EQ(second.seating().entity, first.seating().entity);
  EXPECT_THAT([&] { follow_to_the_end(first); }, is_dismissed(Reason::replaced, "connected again"));
  EXPECT_THAT([&] { join(resuming(first.seating().session)); }, is_dismissed(Reason::expired, ""));
  EXPECT_EQ(second.send(Add{1}), 2U);
  settle(second, 2);
  EXPECT_EQ(tally_of(second).count, 2U);
}

TEST_F(Sessions, AProfileGoesFromRoomToRoomWithOneHolderAtATime) {
  Client first = join(named("a"));
  const std::string key = first.seating().guest_key;
  first.send(Add{10});
  leave(first);
  EXPECT_EQ(first.progress(), (InputProgress{1, 1}));
  EXPECT_EQ(host.find("a")->size(), 0U);

  Client second = join(named("b", key));
  EXPECT_EQ(savings_of(second).total, 10U);
  settle(second, second.send(Add{5}));
  const Client third = join(named("a", key));
  EXPECT_EQ(savings_of(third).total, 15U);
  EXPECT_EQ(savings_of(third).visits, 2U);
  EXPECT_EQ(host.find("b")->size(), 0U);
  EXPECT_THAT([&] { follow_to_the_end(second); }, is_dismissed(Reason::replaced, "another room"));
  EXPECT_EQ(savings_of(join(named("a"))).total, 0U);
}

TEST_F(Sessions, AProfileSurvivesARoomThatFailsOrARuleThatDespawns) {
  Client first = join(named("a"));
  const std::string key = first.seating().guest_key;
  settle(first, first.send(Add{10}));
  first.send(Order{Order::What::vanish});
  EXPECT_EQ(next_event<Said>(first).text, "farewell");
  EXPECT_THAT([&] { follow_to_the_end(first); }, is_dismissed(Reason::removed, "rules"));

  Client second = join(named("a", key));
  settle(second, second.send(Add{1}));
  second.send(Order{Order::What::crash});
  EXPECT_THAT([&] { follow_to_the_end(second); }, is_dismissed(Reason::room_failed, "out of fuel"));
  const Client third = join({.token = key});
  EXPECT_EQ(third.seating().room, "b");
  EXPECT_EQ(savings_of(third).total, 11U);
}

TEST_F(Sessions, AnInputThatIsDroppedForFailingHoldsUpNoOther) {
  host.configure("a", [](WorldSettings& settings) { settings.on_failure = OnFailure::drop_input; });
  Client client = join(named("a"));
  settle(client, client.send(Order{Order::What::crash}));
  settle(client, client.send(Add{1}));
  EXPECT_EQ(tally_of(client).count, 1U);
}

TEST_F(Sessions, RulesMoveAPlayerWithTheirItemsOnOneConnectionAndLoseNoInput) {
  listen(game, {.limits = {.input_rate = 100'000, .input_window = 4}});
  Client client = join(named("a"));
  Tally expected;
  std::uint64_t last = 0;
  for (std::uint32_t amount = 1; amount <= 45; ++amount) {
    last = client.send(Add{amount});
    expected.add(amount);
    if (amount % 15 == 1) client.send(Go{amount == 16 ? "a" : "b"});
  }
  settle(client, last);
  EXPECT_EQ(client.seating().room, "b");
  EXPECT_EQ(client.reconnections(), 0U);
  EXPECT_EQ(tally_of(client), expected);
  EXPECT_EQ(count_of<Item>(client.world()), 3U);
  EXPECT_EQ(host.find("a")->size(), 0U);
  EXPECT_EQ(join(resuming(client.seating().session)).seating().room, "b");
}

TEST_F(Sessions, APlayerWhoIsMovedOnJoiningArrivesOnce) {
  Game lobby = ledger_game();
  on_join(lobby, [](World& world, Entity player) {
    world.patch_resource([&](Outbox& outbox) { move_to_world(outbox, {player}, "b"); });
  });
  host.create("lobby", lobby);
  Client client = join(named("lobby"));
  EXPECT_EQ(client.seating().room, "b");
  EXPECT_NE(client.seating().guest_key, "");
  settle(client, client.send(Add{1}));
  EXPECT_EQ(savings_of(client).visits, 0U);
  EXPECT_EQ(count_of<PlayerSeat>(*host.find("b")), 1U);
}

TEST_F(Sessions, WhatIsSaidOnJoiningOrOnArrivingIsHeard) {
  Game greeting = ledger_game();
  on_join(greeting, [](World& world, Entity player) { emit(world, tell({player}, Said{"joined"})); });
  greeting.system("greet", [](const World& world, Changes<Tally> tallies, Emit<ToPlayers> say) {
    tallies.added([&](Entity player, const Tally&) {
      if (world.name() == "inner") say(tell({player}, Said{"arrived"}));
    });
  });
  for (const char* name : {"outer", "inner"}) host.create(name, greeting);
  Client client = join(named("outer"));
  EXPECT_EQ(client.mirror().events<Said>().at(0).text, "joined");
  client.send(Go{"inner"});
  EXPECT_EQ(next_event<Said>(client).text, "arrived");
}

TEST_F(Sessions, APausedRoomGivesAProfileBackUnlessInputsThatCouldSpendItWait) {
  Client idle = join(named("a"));
  settle(idle, idle.send(Add{3}));
  Client busy = join(named("a"));
  host.pause("a");
  busy.send(Add{5});
  serve_until([&] { return host.status("a").waiting == 1; });
  EXPECT_EQ(savings_of(join(named("b", idle.seating().guest_key))).total, 3U);

  WebSocket second = open(named("b", busy.seating().guest_key));
  EXPECT_THAT([&] { follow_to_the_end(busy); }, is_dismissed(Reason::replaced, "another room"));
  host.resume("a");
  EXPECT_EQ(host.find("b")->get<Savings>(seat(second).entity).total, 5U);
}

TEST_F(Sessions, APausedRoomKeepsItsPlayersAndTheirInputs) {
  Client client = join(named("a"));
  host.pause("a");
  client.send(Add{1});
  serve_until([&] { return host.status("a").waiting == 1; });
  Client again = join(resuming(client.seating().session));
  EXPECT_THAT([&] { join(named("a")); }, is_dismissed(Reason::full, "paused"));
  host.resume("a");
  settle(again, 1);
  EXPECT_EQ(tally_of(again).count, 1U);
}

TEST_F(Sessions, TooManyInputsEndThatConnectionAlone) {
  listen(game, {.limits = {.input_rate = 1, .input_window = 5}});
  Client other = join(named("b"));
  WebSocket hasty = open(named("a"));
  seat(hasty);
  for (int count = 0; count < 100; ++count) send(hasty, 0, "Add", {});
  EXPECT_THAT(goodbye_on(hasty).text, HasSubstr("more than 1 inputs a second"));

  WebSocket eager = open(named("a"));
  seat(eager);
  host.pause("a");
  for (std::uint64_t number = 1; number <= 6; ++number) send(eager, number, "Add", to_bytes(Add{1}));
  const protocol::Goodbye goodbye = goodbye_on(eager);
  EXPECT_EQ(goodbye.reason, Reason::too_fast);
  EXPECT_THAT(goodbye.text, HasSubstr("more than 5 inputs of this player wait"));
  settle(other, other.send(Add{1}));
}

TEST_F(Sessions, OneWhoReadsNoEventsIsToldSo) {
  listen(game, {.limits = {.input_rate = 100'000, .queued_bytes = 20'000}});
  Client deaf = join(named("a"));
  Client talker = join(named("a"));
  while (log.find("too_slow") == std::string::npos && !HasFailure())
    settle(talker, talker.send(Say{std::string(4000, 'x')}));
  EXPECT_THAT([&] { follow_to_the_end(deaf); }, is_dismissed(Reason::too_slow, "events"));
}

TEST_F(Sessions, ABadTokenIsRefusedAndNoSecretReachesTheLog) {
  EXPECT_THAT([&] { join({.token = "not.a.token"}); }, is_dismissed(Reason::unauthorised, ""));
  const Client client = join({.name = R"("},{"level":"error)"});
  join(resuming(client.seating().session));
  const std::string secret = client.seating().session.substr(0, 16);
  EXPECT_THAT(log, AllOf(HasSubstr(R"("name":"\"},{\"level\":\"error")"), HasSubstr("player_resumed"),
                         Not(HasSubstr(secret)), Not(HasSubstr(client.seating().guest_key)),
                         Not(HasSubstr("not.a.token"))));
}

}  // namespace
}  // namespace orrery::test
