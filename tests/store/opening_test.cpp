#include <sys/stat.h>

#include "store/fixture.hpp"
#include "support/child.hpp"

namespace orrery::test {
namespace {

namespace fs = std::filesystem;

class Opening : public StoreTest {
 public:
  /// The message names the store, and nothing in the folder changes.
  void expect_refused(const std::string& location, Code code, const std::string& cause) const {
    const auto before = contents(dir.path());
    EXPECT_THAT([&] { Store{location}; }, fails_with(code, location, cause));
    EXPECT_EQ(contents(dir.path()), before);
  }
};

TEST_F(Opening, RefusesAPlaceThatCannotHoldAFile) {
  write_file(dir / "file", "text");
  ASSERT_EQ(mkfifo((dir / "pipe").c_str(), 0600), 0);
  expect_refused(dir / "missing" / "game.db", Code::not_found, "no folder");
  expect_refused(dir / "missing" / "", Code::not_found, "no folder");
  expect_refused(dir / "file" / "game.db", Code::not_found, "no folder");
  expect_refused(dir.path(), Code::invalid_argument, "is a folder");
  expect_refused(dir / "pipe", Code::invalid_argument, "ordinary file");
  expect_refused(dir / std::string(300, 'x'), Code::io, "too long");
  expect_refused("", Code::invalid_argument, "empty");
}

TEST_F(Opening, RefusesWhatItMayNotWrite) {
  if (const auto folder = Child::folder()) {
    const bool was_root = geteuid() == 0;
    constexpr uid_t nobody = 65534;
    ASSERT_TRUE(!was_root || seteuid(nobody) == 0);
    for (const char* name : {"shut/new.db", "shut/game.db", "open/game.db"}) {
      const std::string location = *folder / name;
      EXPECT_THAT([&] { Store{location}; }, fails_with(Code::io, location, "Permission denied"));
    }
    ASSERT_TRUE(!was_root || seteuid(0) == 0);
    return;
  }
  fill();
  write_file(dir / "shut/game.db", read_file(path));
  write_file(dir / "open/game.db", read_file(path));
  fs::permissions(dir.path(), fs::perms{0755});
  fs::permissions(dir / "shut/game.db", fs::perms{0666});
  fs::permissions(dir / "shut", fs::perms{0555});
  fs::permissions(dir / "open/game.db", fs::perms{0444});
  fs::permissions(dir / "open", fs::perms{0777});
  const auto before = contents(dir.path());
  EXPECT_TRUE(Child{dir.path()}.passes());
  EXPECT_EQ(contents(dir.path()), before);
  fs::permissions(dir / "shut", fs::perms{0755});
}

TEST_F(Opening, RefusesAFileThatIsNotSqlite) {
  for (const std::string& text : {std::string{"x"}, std::string(5000, 'x')}) {
    write_file(path, text);
    expect_refused(path, Code::bad_data, "not a SQLite database");
  }
}

TEST_F(Opening, RefusesAnotherProgramsDatabaseEvenInMidWrite) {
  query(path, "CREATE TABLE worlds (name)");
  expect_refused(path, Code::bad_data, "another program's");

  sqlite3* other = nullptr;
  sqlite3_open(path.c_str(), &other);
  sqlite3_db_config(other, SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, 1, nullptr);
  sqlite3_exec(other, "PRAGMA journal_mode = WAL; INSERT INTO worlds VALUES (1)", nullptr, nullptr, nullptr);
  sqlite3_close(other);
  ASSERT_GT(fs::file_size(path + "-wal"), 0U);
  expect_refused(path, Code::bad_data, "another program's");
}

TEST_F(Opening, RefusesACutStore) {
  fill();
  const std::string whole = read_file(path);
  for (const std::size_t size : {whole.size() - 1, whole.size() / 2, std::size_t{4096}, std::size_t{50}}) {
    write_file(path, whole.substr(0, size));
    expect_refused(path, Code::bad_data, "cut short");
  }
}

TEST_F(Opening, RefusesAStoreInWhichAWorldsNameIsDamaged) {
  Store store{path};
  const World world{game, {.name = "lobby"}};
  store.commit(std::vector{&world});
  store.close();
  std::string bytes = read_file(path);
  write_file(path, bytes.replace(bytes.find("lobby"), 1, "h"));
  expect_refused(path, Code::bad_data, "list of worlds");
}

TEST_F(Opening, IgnoresTheJournalOfADeletedStore) {
  Store crashed{dir / "crashed.db"};
  Worlds{game, 1}.run_to(2, &crashed);
  crashed.flush();
  fs::copy_file(dir / "crashed.db-wal", path + "-wal");
  EXPECT_THAT(Store{path}.names(), testing::IsEmpty());
  fill();
  EXPECT_EQ(Store{path}.load("w0", game)->snapshot.tick(), 25U);
}

TEST_F(Opening, RefusesANewerFormat) {
  fill();
  query(path, "PRAGMA user_version = 2");
  expect_refused(path, Code::unsupported, "newer");
}

TEST_F(Opening, RefusesASecondUserUntilTheFirstCloses) {
  if (const auto folder = Child::folder()) {
    const std::string location = *folder / "game.db";
    EXPECT_THAT([&] { Store{location}; }, fails_with(Code::unavailable, location, "in use"));
    return;
  }
  for (const std::uint64_t tick : {5, 10}) {  // A new store, and then an existing one.
    Store first{path};
    EXPECT_THAT([&] { Store{path}; }, fails_with(Code::unavailable, path, "in use"));
    EXPECT_TRUE(Child{dir.path()}.passes());
    Worlds{game, 1, &first}.run_to(tick, &first);
    first.flush();
    EXPECT_TRUE(Child{dir.path()}.passes());
    first.close();
    EXPECT_EQ(Store{path}.load("w0", game)->snapshot.tick(), tick);
  }
}

TEST_F(Opening, RefusesAUrlWithoutShowingItsPassword) {
  for (const char* url : {"postgres://ann:hunter2@localhost/game", "postgresql:///game?password=hunter2"}) {
    EXPECT_THAT([&] { Store{url}; }, fails_with(Code::unsupported, "postgres", "SQLite"));
    EXPECT_THAT([&] { Store{url}; }, testing::ThrowsMessage<Error>(Not(testing::HasSubstr("hunter2"))));
  }
}

TEST_F(Opening, TakesOddNamesAsFileNames) {
  const fs::path start = fs::current_path();
  fs::current_path(dir.path());
  for (const char* name : {"my game.db", "a?mode=memory", "100%41#.db", "file:game.db?mode=ro", ":memory:"}) {
    Store store{name};
    Worlds{game, 1}.run_to(2, &store);
    store.close();
    EXPECT_EQ(Store{name}.load("w0", game)->snapshot.tick(), 2U);
    EXPECT_THAT(contents(dir.path()), testing::ElementsAre(testing::Key(name)));
    fs::remove(name);
  }
  fs::current_path(start);
}

TEST_F(Opening, ChangesNothingUntilThereIsSomethingToKeep) {
  Store{path}.close();
  EXPECT_THAT(contents(dir.path()), testing::IsEmpty());

  write_file(path, "");
  Store{path}.close();
  EXPECT_THAT(contents(dir.path()), testing::ElementsAre(testing::Pair("game.db", hash_text(""))));

  fill();
  const auto before = contents(dir.path());
  Store store{path};
  const Worlds worlds{game, 2, &store};
  store.commit(worlds.all());
  store.checkpoint(worlds.all());
  store.close();
  EXPECT_EQ(contents(dir.path()), before);
  EXPECT_EQ(query(path, "PRAGMA journal_mode"), "wal;");
}

}  // namespace
}  // namespace orrery::test
