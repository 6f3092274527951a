/// Where the store meets the limits and the settings of SQLite and Postgres, and a server that hangs.

#include <csignal>

#include <orrery/core/notes.hpp>
#include <orrery/host/profiles.hpp>

#include "store/nodes.hpp"
#include "store/sql/connection.hpp"

namespace orrery::test {
namespace {

using namespace std::chrono_literals;
using store::Access;
using testing::ElementsAre;

ORRERY_STORE_SUITE(Databases);

/// Stops the server's process behind a connection of the test's own.
class Freeze {
 public:
  explicit Freeze(store::Connection& connection)
      : process_(static_cast<pid_t>(connection.query("SELECT pg_backend_pid()").at(0).number(0))) {
    EXPECT_EQ(kill(process_, SIGSTOP), 0);
  }
  ~Freeze() { kill(process_, SIGCONT); }
  Freeze(const Freeze&) = delete;
  Freeze& operator=(const Freeze&) = delete;

 private:
  pid_t process_;
};

std::string new_database(const std::string& options) {
  const std::string url = new_postgres_store();
  const std::string schema = query(url, "SELECT current_schema()");
  const std::string name = schema.substr(0, schema.size() - 1);
  query(url, "CREATE DATABASE " + name + " TEMPLATE template0 " + options);
  return "postgres:///" + name + "?user=orrery&host=" + shared_postgres().string();
}

TEST(Postgres, AFrozenServerFailsAStatementOfAnySizeAndTheNextOneConnectsAgain) {
  for (const std::size_t size : {1U, 2'000'000U, 5'000'000U}) {
    const auto connection = store::connect(new_postgres_store(), Access::read);
    const auto measure = [&] {
      const store::Transaction transaction{*connection, Access::read};
      return connection->query("SELECT length($1::bytea)", Bytes(size)).at(0).number(0);
    };
    {
      const store::Transaction transaction{*connection, Access::read};
      const Freeze freeze{*connection};
      connection->wait_at_most(100ms);
      EXPECT_THAT([&] { connection->query("SELECT length($1::bytea)", Bytes(size)); },
                  fails_with(Code::unavailable, "has not answered"));
    }
    connection->wait_at_most(60s);
    EXPECT_EQ(measure(), size);
  }
}

TEST(Postgres, WorkThatIsOnlySlowGetsDoneInTheEnd) {
  const auto connection = store::connect(new_postgres_store(), Access::read);
  connection->wait_at_most(100ms);
  int failures = 0;
  EXPECT_TRUE(eventually([&] {
    try {
      const store::Transaction transaction{*connection, Access::read};
      return connection->query("SELECT pg_sleep(0.5)").size() == 1;
    } catch (const Error&) {
      return ++failures, false;
    }
  }));
  EXPECT_GT(failures, 0);
}

TEST(Postgres, ALoadAndACommitThatGetNoAnswerFailAndNothingIsLost) {
  const std::string location = new_postgres_store();
  const Game game = counting_game();
  Process{location, game}.world("w1");
  Process process{location, game, {.patience = 1s}};
  process.world("w0");
  process.run_to(1);

  const auto other = store::connect(location, Access::read);
  other->query("BEGIN");
  other->query("LOCK TABLE orrery_worlds, orrery_log");
  process.host.step();
  EXPECT_THAT([&] { process.host.load("w1"); }, fails_with(Code::unavailable, "has not answered"));
  EXPECT_THAT([&] { process.store.flush(); }, fails_with(Code::unavailable));
  other->abort();

  const auto works = [&] {
    try {
      return process.store.flush(), process.host.load("w1") != nullptr;
    } catch (const Error&) {
      return false;
    }
  };
  ASSERT_TRUE(eventually(works));
  EXPECT_THAT(epochs_in(location), ElementsAre("start 0-2"));
  expect_sound(location);
}

TEST(Postgres, AfterAFailureNoStatementGetsAnothersAnswer) {
  const auto connection = store::connect(new_postgres_store(), Access::read);
  const store::Transaction transaction{*connection, Access::read};
  EXPECT_THROW(connection->query("SELECT 1 / 0"), Error);
  EXPECT_THROW(connection->query("SELECT 1"), Error);
}

TEST(Postgres, AWriterSeesOthersCommitsWhateverTheDefaultIsolationIs) {
  const std::string location =
      new_postgres_store() + "&options=-cdefault_transaction_isolation%3Dserializable";
  const auto connection = store::connect(location, Access::share);
  const store::Transaction transaction{*connection, Access::write};
  EXPECT_EQ(connection->query("SHOW transaction_isolation").at(0).text(0), "read committed");
}

TEST(Postgres, ADatabaseThatCouldNotHoldEveryNameOrHasNoSchemaIsRefused) {
  const Game game = counting_game();
  EXPECT_THAT([&] { Process(new_database("ENCODING 'LATIN1'"), game); },
              fails_with(Code::unsupported, "LATIN1", "UTF8"));
  EXPECT_THAT([&] { Process(new_postgres_store() + "&options=-csearch_path%3Dabsent", game); },
              fails_with(Code::not_found, "search_path"));
}

TEST(Postgres, ANodeWhoseTickHangsIsReplaced) {
  const std::string location = new_postgres_store();
  const auto is_replaced = [&] { return query(location, "SELECT 1 FROM orrery_nodes WHERE id = 2").empty(); };
  bool hangs = true;
  Game game;
  game.system("hang", [&](World&) {
    if (std::exchange(hangs, false)) eventually(is_replaced);
  });
  Member heir{location, game};
  Member stuck{location, game, {.node = NodeOptions{.takeover = 2s}}};
  stuck.host.create("w0", game);
  stuck.store.flush();
  stuck.host.step();
  EXPECT_TRUE(is_replaced());
  EXPECT_TRUE(eventually([&] { return heir.store.poll(), heir.host.find("w0"); }));
  EXPECT_THAT([&] { stuck.store.close(); }, fails_with(Code::unavailable, "replaced"));
}

TEST(Sqlite, TheWriteAheadLogShrinksAfterALongReader) {
  const TempDir folder;
  const std::string file = folder / "game.db";
  Process process{file, counting_game()};
  const auto write = [&](std::size_t size) {
    process.store.set_setting(std::to_string(size), std::string(size, 'x'));
    process.store.flush();
    return std::filesystem::file_size(file + "-wal");
  };
  const auto reader = store::connect(file, Access::read);
  reader->begin(Access::read);
  reader->query("SELECT format FROM orrery_store");
  EXPECT_GT(write(20'000'000), 20'000'000U);
  reader->commit();
  write(1);
  EXPECT_LT(write(2), 20'000'000U);
}

TEST_P(Databases, ATableOfTheMostColumnsIsWrittenAndAWiderOneIsRefused) {
  const auto game_of = [](int columns) {
    std::vector<FieldDeclaration> fields;
    fields.reserve(columns);
    for (int at = 0; at < columns; ++at) fields.push_back({"f" + std::to_string(at), type_of<double>()});
    const Type& type = record_type("Wide", fields);
    Game wide;
    annotate(wide, type, {.sql_table = "wide"});
    wide.on_start([&type](World& world) { world.set(world.spawn(), Value{type}); });
    return wide;
  };
  EXPECT_THAT([&] { Process(location, game_of(251)); }, fails_with(Code::limit, "Wide", "250"));
  Process{location, game_of(250)}.world();
  EXPECT_EQ(query(location, "SELECT count(f249) FROM wide"), "1;");
}

TEST_P(Databases, OnlyPlayersWithASeatOrAProfileHaveARow) {
  Member member{location, game, {}};
  member.host.create("a", game);
  member.host.create("b", game);
  for (const char* player : {"left", "saved", "seated"}) member.claim_player(player, "a", "session");
  member.claim_player("erased", "b", "session");
  member.commons.release_player("left", "a", Bytes{});
  member.commons.release_player("saved", "a", Bytes(1));
  member.claim_player("saved", "b", "session");
  member.commons.erase("b");
  member.store.flush();
  EXPECT_EQ(query(location, "SELECT room, length(profile) FROM orrery_players ORDER BY id"), "|1;a|0;");
}

TEST_P(Databases, AMigrationCountsTheProfilesThatItMoves) {
  const Type& narrow = record_type("Purse", {{"coins", type_of<std::uint8_t>()}});
  Game first;
  add_profile(first, narrow);
  Game second;
  add_profile(second, record_type("Purse", {{"coins", type_of<std::uint32_t>()}}));
  {
    Member member{location, first, {}};
    World& world = member.host.create("a", first);
    const Entity player = world.spawn();
    world.set(player, Value{narrow});
    for (const char* id : {"ann", "bob"}) {
      member.claim_player(id, "a", "session");
      member.commons.release_player(id, "a", profile_of(world, player));
    }
  }
  EXPECT_EQ(Archive{location}.plan_migration(second).profiles, 2U);
  Process process{location, second};
  EXPECT_EQ(process.store.migrate().profiles, 2U);
  EXPECT_EQ(process.store.migrate().profiles, 0U);
}

}  // namespace
}  // namespace orrery::test
