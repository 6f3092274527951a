#include "editor/play/store_reader.hpp"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <orrery/host/host.hpp>
#include <orrery/store/store.hpp>

#include "editor/play_games.hpp"
#include "support/databases.hpp"

namespace orrery::editor {
namespace {

using namespace test;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::Not;

StoreView settled(const StoreReader& reader) {
  while (reader.view().is_busy) std::this_thread::sleep_for(std::chrono::milliseconds{1});
  return reader.view();
}

class StoredWorlds : public testing::TestWithParam<Backend> {
 protected:
  StoredWorlds() {
    for (const char* name : {"east", "west"}) host.create(name, game).spawn(Runner{}, Transform{}, Drawn{});
  }

  void run(int ticks) {
    for (int tick = 0; tick < ticks; ++tick) {
      host.step();
      hashes.push_back(host.find("east")->hash());
    }
    store.flush();
  }

  TempDir folder;
  std::string location = new_store(GetParam(), folder);
  Game game = running_game();
  Host host{1};
  Store store{location, host, game};
  std::vector<std::uint64_t> hashes{0};
};

TEST_P(StoredWorlds, EachTickCanBeReadWhileItsServerWrites) {
  run(10);
  StoreReader reader{location, game};
  EXPECT_THAT(settled(reader).worlds, testing::ElementsAre("east", "west"));
  for (std::uint64_t tick = 10; tick > 0; --tick) {
    reader.ask("east", {tick}, game);
    run(1);
    const StoreView view = settled(reader);
    ASSERT_THAT(view.error, IsEmpty());
    EXPECT_EQ(view.state->hash(), hashes[tick]);
  }
  reader.ask("west", {}, game);
  EXPECT_EQ(settled(reader).state->tick(), 20U);
}

TEST_P(StoredWorlds, TheTicksThatARewindRepeatsAreAllThere) {
  run(10);
  store.rewind("east", {4});
  run(2);
  StoreReader reader{location, game};
  const std::vector<Epoch> epochs = settled(reader).epochs;
  ASSERT_GE(epochs.size(), 2U);
  std::vector<std::uint64_t> ticks;
  for (std::uint64_t place = 0; place < count_places(epochs); ++place) {
    reader.ask("east", when_at(epochs, place), game);
    const StoreView view = settled(reader);
    EXPECT_EQ(place_of(epochs, view.when), place);
    ticks.push_back(view.state->tick());
  }
  EXPECT_EQ(std::ranges::count(ticks, 5U), 2);
  EXPECT_EQ(std::ranges::count(ticks, 10U), 1);
  EXPECT_EQ(ticks.back(), 6U);
}

TEST_P(StoredWorlds, AnotherGamesWorldCanStillBeDrawnAndNothingIsWritten) {
  run(3);
  store.close();
  const auto contents = [&] {
    if (GetParam() == Backend::sqlite) return read_file(location);
    return query(location,
                 "SELECT query_to_xml(format('SELECT xmin::text, t::text FROM %I t', tablename), true, "
                 "false, '')::text "
                 "FROM pg_tables WHERE schemaname = current_schema ORDER BY tablename");
  };
  const std::string before = contents();
  ASSERT_THAT(before, Not(IsEmpty()));
  {
    Game other;
    other.declare(record_type("Runner", {{"speed", type_of<std::string>()}}));
    const StoreReader reader{location, other};
    const StoreView view = settled(reader);
    ASSERT_THAT(view.error, IsEmpty());
    EXPECT_EQ(view.state->count(view.state->game().query<With<Transform, Drawn>>()), 1U);
    EXPECT_THAT(first(*view.state, "Runner"), HasSubstr(R"("way":3)"));
  }
  EXPECT_EQ(contents(), before);
}

INSTANTIATE_TEST_SUITE_P(, StoredWorlds, testing::Values(Backend::sqlite, Backend::postgres),
                         testing::PrintToStringParamName());

TEST(StoreReader, SaysWhatIsWrongWithNoPasswordAndMakesNoStore) {
  const TempDir folder;
  write_file(folder / "notes.db", "Not a database");
  const std::string no_server = "postgres://ann:hunter2@/game?host=" + folder.path().string();
  for (const std::string& location :
       {no_server, (folder / "absent.db").string(), (folder / "notes.db").string()}) {
    const StoreReader reader{location, Game{}};
    const StoreView view = settled(reader);
    EXPECT_THAT(view.error, HasSubstr(reader.name()));
    EXPECT_THAT(view.error, Not(HasSubstr("hunter2")));
    EXPECT_FALSE(view.state);
  }
  EXPECT_EQ(std::distance(std::filesystem::directory_iterator{folder.path()}, {}), 1);
}

}  // namespace
}  // namespace orrery::editor
