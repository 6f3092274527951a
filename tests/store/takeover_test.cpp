/// Nodes that are killed, frozen and drained, and a Postgres that goes away. ORRERY_KILLS sets how often.

#include <libpq-fe.h>

#include <random>

#include "core/schema/binary.hpp"
#include "store/tokens.hpp"
#include "support/child.hpp"

namespace orrery::test {
namespace {

namespace fs = std::filesystem;
using namespace std::chrono_literals;
using testing::IsEmpty;

constexpr std::uint64_t world_count = 6;
constexpr NodeOptions hasty{.takeover = Seconds{1}};

std::string name_of(std::uint64_t number) { return "w" + std::to_string(number % world_count); }

/// Each world counts its words to the next, by name and by topic in turn.
struct Count {
  std::uint64_t sent = 0;
  std::uint64_t heard = 0;
  std::uint64_t out_of_turn = 0;
  std::uint64_t arrivals = 0;
};
struct Hush {};

/// Tokens go round as entities, and as messages that become entities again, until a world is hushed.
Game relay() {
  Game game;
  add_messages(game);
  game.on_start([](World& world) {
    world.set_resource(Count{});
    world.spawn(Token{2 * world.seed()});
    world.spawn(Token{2 * world.seed() + 1});
    world.patch_resource([&](Outbox& outbox) { outbox.subscribe("for " + name_of(world.seed())); });
  });
  game.system("take", [](World& world, Events<Message> messages, Events<Hush> hushes) {
    if (!hushes.empty()) world.set_resource(Hush{});
    for (const Message& message : messages) {
      if (const auto token = message.read<Token>()) world.spawn(*token);
      world.patch_resource([&](Count& count) {
        if (const auto word = message.read<Word>()) count.out_of_turn += word->number != ++count.heard;
        if (const auto done = message.read<WorldRequestDone>()) count.arrivals += done->error.empty();
      });
    }
  });
  game.system("pass on", [](World& world) {
    if (world.try_resource<Hush>()) return;
    const std::uint64_t dice = hash_text(std::to_string(world.tick()), world.seed());
    const std::string next = name_of(world.seed() + 1);
    const std::string other = name_of(world.seed() + 1 + dice / 8 % (world_count - 1));
    const std::vector<Entity> tokens = world.entities(world.game().query<With<Token>>());
    world.patch_resource([](Count& count) { ++count.sent; });
    const Word word{world.resource<Count>().sent};
    const Token token = tokens.empty() ? Token{} : world.get<Token>(tokens[0]);
    const bool is_sent = !tokens.empty() && dice % 8 == 0;
    if (is_sent) world.despawn(tokens[0]);
    world.patch_resource([&](Outbox& outbox) {
      word.number % 2 == 0 ? outbox.send(next, word) : outbox.publish("for " + next, word);
      if (is_sent) outbox.send(other, token);
      if (!tokens.empty() && dice % 8 == 1) move_to_world(outbox, {tokens[0]}, other);
      if (!tokens.empty() && dice % 64 == 2) move_to_world(outbox, {tokens[0]}, "nobody");
    });
  });
  return game;
}

WorldSettings roomy() { return {.max_waiting = 1'000'000}; }

/// A node that runs until its folder has a file "drain", or it is replaced.
void live(const fs::path& folder) try {
  Member node{
      read_file(folder / "location"),
      relay(),
      {.snapshot_every = 40, .settings_of = [](const std::string&) { return roomy(); }, .node = hasty}};
  write_file(folder / "started", std::to_string(node.commons.self()));
  fs::rename(folder / "started", folder / "id");
  for (; !fs::exists(folder / "drain"); std::this_thread::sleep_for(10ms))
    ASSERT_THAT(node.host.step(), IsEmpty());
  node.store.close();
} catch (const Error& error) {
  // On a busy machine, even a start can take longer than such a lease allows.
  write_file(folder / "error", error.what());
}

struct Life {
  explicit Life(const std::string& location) {
    write_file(dir / "location", location);
    child.emplace(dir.path());
    eventually([&] { return fs::exists(dir / "id") || !child->running(); });
    if (fs::exists(dir / "id")) id = read_file(dir / "id");
  }

  TempDir dir;
  std::optional<Child> child;
  std::string id = "0";
};

TEST(Takeovers, NoTokenOrWordIsLostOrDoubledWhileNodesAreKilledFrozenAndDrained) {
  if (const auto folder = Child::folder()) return live(*folder);
  const std::string location = new_postgres_store();
  const Game game = relay();
  {
    Member founder{location, game};
    for (std::uint64_t number = 0; number < world_count; ++number)
      founder.host.create(name_of(number), game, {.seed = number});
  }
  std::array<std::optional<Life>, 3> lives;
  const auto fill = [&] {
    for (std::optional<Life>& life : lives) {
      if (!life || !life->child->running()) life.emplace(location);
    }
  };
  const auto value_of = [&](const std::string& sql) { return std::stoull(query(location, sql)); };
  const auto is_gone = [&](const Life& life) {
    return value_of("SELECT count(*) FROM orrery_nodes WHERE id = " + life.id) == 0;
  };
  const auto all_go_on = [&] {
    const std::string ticks = "SELECT sum(tick) FROM orrery_worlds";
    const std::uint64_t before = value_of(ticks);
    return eventually([&] {
      return fill(),
             value_of(ticks) > before + 30 * world_count &&
                 value_of("SELECT count(*) FROM orrery_claims WHERE is_loaded AND is_taken AND node > 0") ==
                     world_count;
    });
  };

  const char* asked = std::getenv("ORRERY_KILLS");
  std::mt19937 random{11};
  for (int round = 0; round < (asked ? std::stoi(asked) : 6); ++round) {
    ASSERT_TRUE(all_go_on()) << round;
    std::this_thread::sleep_for(std::chrono::microseconds{random() % 50'000});
    Life& victim = **std::ranges::max_element(lives, {}, [&](const auto& life) {
      return value_of("SELECT count(*) FROM orrery_claims WHERE node = " + life->id);
    });
    if (round % 3 == 0) victim.child->kill();
    if (round % 3 == 1) victim.child->signal(SIGSTOP);
    if (round % 3 == 2) write_file(victim.dir / "drain", "");
    ASSERT_TRUE(eventually([&] {
      for (std::optional<Life>& life : lives) {
        if (&*life != &victim && !life->child->running()) life.emplace(location);
      }
      return is_gone(victim);
    })) << round;
    victim.child->signal(SIGCONT);
    EXPECT_EQ(victim.child->passes(), round % 3 != 0) << round;
    if (round % 3 == 1) {
      EXPECT_TRUE(fs::exists(victim.dir / "error"));
    }
  }
  ASSERT_TRUE(all_go_on());
  for (std::optional<Life>& life : lives) life.reset();

  Member last{location, game, {.settings_of = [](const std::string&) { return roomy(); }, .node = patient}};
  ASSERT_TRUE(eventually([&] { return last.store.poll(), last.host.names().size() == world_count; }));
  for (const std::string& name : last.host.names()) ASSERT_TRUE(last.host.input(name, Hush{}));
  ASSERT_TRUE(eventually([&] {
    last.host.step();
    last.store.flush();
    return value_of("SELECT count(*) FROM orrery_mail") == 0;
  }));
  last.host.step();
  last.store.close();
  std::vector<std::uint64_t> tokens;
  std::uint64_t arrivals = 0;
  for (std::uint64_t number = 0; number < world_count; ++number) {
    const World& world = *last.host.find(name_of(number));
    std::ranges::copy(tokens_in(world), std::back_inserter(tokens));
    const Count& next = last.host.find(name_of(number + 1))->resource<Count>();
    EXPECT_EQ(next.heard, world.resource<Count>().sent) << number;
    EXPECT_EQ(next.out_of_turn, 0U) << number;
    arrivals += next.arrivals;
  }
  EXPECT_THAT(tokens, testing::UnorderedElementsAre(0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11));
  EXPECT_GT(arrivals, 0U);
  expect_sound(location);
  expect_replays(location, game);
}

TEST(Takeovers, ANodeThatFrozeInsideACommitIsReplacedAndThatCommitIsUndone) {
  if (const auto folder = Child::folder()) return live(*folder);
  const std::string location = new_postgres_store();
  const Game game = relay();
  Member{location, game}.host.create("w0", game);
  std::unique_ptr<PGconn, decltype(&PQfinish)> other{PQconnectdb(location.c_str()), PQfinish};
  PQclear(PQexec(other.get(), "BEGIN; LOCK TABLE orrery_log IN SHARE MODE"));
  std::optional<Life> frozen;
  ASSERT_TRUE(eventually([&] {
    if (!frozen || !frozen->child->running()) frozen.emplace(location);
    return query(location,
                 "SELECT count(*) FROM pg_locks WHERE relation = 'orrery_log'::regclass AND NOT granted") !=
           "0;";
  }));
  frozen->child->signal(SIGSTOP);

  Member heir{location, game};
  ASSERT_TRUE(eventually([&] { return heir.store.poll(), heir.host.find("w0"); }));
  other.reset();
  frozen->child->signal(SIGCONT);
  EXPECT_TRUE(frozen->child->passes());
  EXPECT_THAT(read_file(frozen->dir / "error"), testing::HasSubstr("replaced"));
  heir.store.close();
  EXPECT_THAT(epochs_in(location), testing::ElementsAre("start 0-0"));
}

TEST(Takeovers, AnOutageOfPostgresLongerThanALeaseReplacesNobody) {
  OwnPostgres server;
  const std::string location = new_postgres_store(server.folder());
  const Game game = talking_game();
  const StoreOptions options{.node = NodeOptions{.takeover = 3s}};
  Member a{location, game, options};
  Member b{location, game, options};
  a.host.create("x", game);
  const World& y = b.host.create("y", game);
  b.store.flush();
  server.stop();
  a.host.send("y", Word{1});
  std::this_thread::sleep_for(options.node->takeover);
  server.start();
  ASSERT_TRUE(eventually([&] { return a.host.step(), b.host.step(), !y.resource<Heard>().lines.empty(); }));
  ASSERT_TRUE(eventually([&] {
    return query(location, "SELECT count(*) FROM orrery_leases WHERE now() - renewed < span / 2") == "2;";
  }));
  EXPECT_NO_THROW(a.store.close());
  EXPECT_NO_THROW(b.store.close());
}

}  // namespace
}  // namespace orrery::test
