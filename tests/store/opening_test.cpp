#include <sqlite3.h>
#include <sys/stat.h>

#include <random>

#include "store/fixture.hpp"
#include "store/location.hpp"
#include "support/child.hpp"

namespace orrery::test {
namespace {

namespace fs = std::filesystem;

void fill(const std::string& location) {
  Process process{location, counting_game(), {.snapshot_every = 10}};
  process.world();
  process.run_to(12);
}

class Opening : public testing::Test {
 public:
  /// The message names the store, and nothing in the folder changes.
  void expect_refused(const std::string& location, Code code, const std::string& cause) const {
    const auto before = contents(dir.path());
    EXPECT_THAT([&] { Process(location, game); }, fails_with(code, location, cause));
    EXPECT_EQ(contents(dir.path()), before);
  }

  TempDir dir;
  std::string path = dir / "game.db";
  Game game = counting_game();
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
      EXPECT_THAT([&] { Process(location, game); }, fails_with(Code::io, location, "Permission denied"));
    }
    ASSERT_TRUE(!was_root || seteuid(0) == 0);
    return;
  }
  fill(path);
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
  fill(path);
  const std::string whole = read_file(path);
  for (const std::size_t size : {whole.size() - 1, whole.size() / 2, std::size_t{4096}, std::size_t{50}}) {
    write_file(path, whole.substr(0, size));
    expect_refused(path, Code::bad_data, "cut short");
  }
}

TEST_F(Opening, AFlippedByteAnywhereGivesTheRightWorldOrAnError) {
  fill(path);
  const std::string whole = read_file(path);
  const std::uint64_t right = straight_hash(game, 12);
  std::mt19937 random{1};
  int refused = 0;
  for (int flips = 0; flips < 300;) {
    std::string bytes = whole;
    char& flipped = bytes[random() % bytes.size()];
    if (flipped == 0) continue;
    ++flips;
    flipped = static_cast<char>(flipped ^ (1U << random() % 8));
    write_file(path, bytes);
    try {
      Archive archive{path};
      refused += !archive.verify().problems.empty();
      EXPECT_EQ(archive.read("w0").hash(), right);
    } catch (const Error&) {
      ++refused;
    }
  }
  EXPECT_GT(refused, 100);
}

TEST_F(Opening, IgnoresTheJournalOfADeletedStore) {
  Process crashed{dir / "crashed.db", game};
  crashed.world("other");
  crashed.run_to(2);
  fs::copy_file(dir / "crashed.db-wal", path + "-wal");
  fill(path);
  EXPECT_THAT(Archive{path}.names(), testing::ElementsAre("w0"));
}

TEST_F(Opening, NoMessageShowsAPassword) {
  const std::string nowhere = "host=" + dir.path().string();
  for (const std::string& location :
       {"postgres://ann:hunter2@/game?" + nowhere, "postgresql:///game?password=hunter2&" + nowhere,
        "postgres://ann:hunter2%zz@/game?" + nowhere, "postgres://ann:x@hunter2@/game?" + nowhere,
        "postgres://ann:hunter2/x@/game?" + nowhere, "postgres:///game?hunter2=1&" + nowhere,
        "mysql://ann:hunter2@/game?" + nowhere, nowhere + " password=hunter2"}) {
    const auto is_discreet = testing::ThrowsMessage<Error>(Not(testing::HasSubstr("hunter2")));
    EXPECT_THAT([&] { Process(location, game); }, is_discreet) << location;
    EXPECT_THAT([&] { Archive{location}; }, is_discreet) << location;
  }
  EXPECT_EQ(shown_location("postgres://ann:hunter2@db:5/game?sslmode=require"), "postgres://ann@db:5/game");
}

TEST_F(Opening, TakesOddNamesAsFileNames) {
  const fs::path start = fs::current_path();
  fs::current_path(dir.path());
  for (const char* name : {"my game.db", "a?mode=memory", "100%41#.db", "file:game.db?mode=ro", ":memory:"}) {
    fill(name);
    EXPECT_EQ(Archive{name}.read("w0").tick(), 12U);
    EXPECT_THAT(contents(dir.path()), testing::ElementsAre(testing::Key(name)));
    fs::remove(name);
  }
  fs::current_path(start);
}

TEST_F(Opening, ChangesNothingUntilThereIsSomethingToKeep) {
  Process(path, game).store.close();
  EXPECT_THAT([&] { Archive{path}; }, fails_with(Code::not_found, path));
  EXPECT_THAT(contents(dir.path()), testing::IsEmpty());

  fill(path);
  const auto before = contents(dir.path());
  Process(path, game).world();
  expect_sound(path);
  EXPECT_EQ(contents(dir.path()), before);
}

ORRERY_STORE_SUITE(Refusals);

TEST_P(Refusals, ANewerFormatIsLeftUntouched) {
  fill(location);
  query(location, "UPDATE orrery_store SET format = 2");
  const auto before = contents(dir.path());
  EXPECT_THAT([&] { Process(location, game); }, fails_with(Code::unsupported, "format 2", "newer"));
  EXPECT_THAT([&] { Archive{location}; }, fails_with(Code::unsupported, "format 2", "newer"));
  EXPECT_EQ(contents(dir.path()), before);
}

TEST_P(Refusals, ASecondProcessIsRefusedByNameUntilTheFirstCloses) {
  if (const auto folder = Child::folder()) {
    const std::string shared = read_file(*folder / "location");
    EXPECT_THAT([&] { Process(shared, game); }, fails_with(Code::unavailable, shown_location(shared),
                                                           "in use by process " + std::to_string(getppid())));
    EXPECT_EQ(Archive{shared}.read("w0").tick(), 2U);
    return;
  }
  write_file(dir / "location", location);
  Process first{location, game};
  first.world();
  first.run_to(2);
  EXPECT_TRUE(Child{dir.path()}.passes());
  first.store.close();
  EXPECT_EQ(Process(location, game).world().tick(), 2U);
}

}  // namespace
}  // namespace orrery::test
