/// What the first release's stores and server must still give. The fixtures' folders say what they hold.

#include <gmock/gmock.h>

#include <csignal>
#include <cstdlib>
#include <random>
#include <sstream>

#include "cli/served.hpp"
#include "support/databases.hpp"

namespace orrery::test {
namespace {

namespace fs = std::filesystem;
using namespace std::chrono_literals;
using nlohmann::json;
using testing::HasSubstr;
using testing::StartsWith;
using Want = Join::Want;

const fs::path fixtures = ORRERY_SOURCE_DIR "/tests/compatibility/1.0";

struct Pay {
  std::uint32_t amount = 0;
};

void expect_all_of(const json& found, const json& wanted) {
  EXPECT_TRUE(has_all_of(found, wanted)) << json::diff(wanted, found).dump(1);
}

/// A dump's hash covers the engine's own types, whose names and fields are no promise.
json without_bookkeeping(json answer) {
  if (answer.erase("resources") == 0) return answer;
  for (json& entity : answer["entities"]) {
    std::erase_if(entity["components"].get_ref<json::object_t&>(), [](const auto& component) {
      return component.first.starts_with("Agent") || component.first == "BodyLink";
    });
  }
  return answer;
}

void run_tool(const std::string& command) {
  ASSERT_EQ(std::system(command.c_str()), 0) << command;  // NOLINT(*-command-processor)
}

class KeptStores : public ProgramTest, public testing::WithParamInterface<Backend> {
 public:
  KeptStores() { fs::copy(fixtures / "stores/game.lua", folder.path()); }

  static bool is_postgres() { return GetParam() == Backend::postgres; }

  /// A dump names its schema, so it needs a database of its own.
  static std::string new_database() {
    const std::string server = "?user=orrery&host=" + shared_postgres().string();
    const std::string database = "kept" + std::to_string(std::random_device{}());
    query("postgres:///postgres" + server, "CREATE DATABASE " + database);
    return "postgres:///" + database + server;
  }

  /// Puts a copy in `store`, and returns what it must give.
  json restore() const {
    if (is_postgres()) {
      run_tool(std::format("psql -X -q -v ON_ERROR_STOP=1 -o /dev/null -f '{}' '{}'",
                           (fixtures / "stores/postgres.sql").string(), store));
    } else {
      write_file(store, read_file(fixtures / "stores/sqlite.db"));
    }
    return json::parse(read_file(fixtures / "stores" / (name + ".json")));
  }

  json answer(std::string command) const {
    return json::parse(json_of("orrery " + command.replace(command.find("STORE"), 5, store)));
  }

  /// Whether `run` steps the den depends on whether mail loads it.
  std::string tables() const {
    return query(store,
                 "SELECT world, name, beats, echoes, notes, rings, gifts, CAST(has_landed AS INTEGER) FROM "
                 "tallies WHERE world <> 'den' ORDER BY world") +
           query(store, "SELECT world, coins FROM purses ORDER BY world");
  }

  /// Serves the store, and kills the servers while much waits. Returns the players' secrets.
  json serve_and_crash() const {
    const std::string options = "--worlds 2 --seed 1 --takeover 8s --store " + store;
    Served first{folder.path(), options};
    std::optional<Served> second;
    if (is_postgres()) second.emplace(folder.path(), options);
    // So that the new room goes to the second.
    await([&] { return !second || second->get("/status.json")["nodes"][0]["load"] != 0; });
    const auto pay = [](Client& client, std::uint32_t amount) {
      const std::uint64_t number = client.send(Pay{amount});
      await([&] { return client.update(), client.progress().durable == number; });
    };
    Client ann = (second ? *second : first).join({.want = Want::new_room, .room = "den", .name = "Ann"});
    pay(ann, 5);
    ann.leave();
    Client bea = first.join({.want = Want::named, .room = "w0", .name = "Bea"});
    pay(bea, 7);

    if (second) second->process.signal(SIGSTOP);
    first.post("/admin/pause?room=w1");
    first.post("/admin/input?room=w1&type=Gift", R"({"amount": -4})");
    first.post("/admin/input?room=w0&type=Call", R"({"to": "w1"})");
    first.post("/admin/input?room=w0&type=Call", R"({"to": "den"})");
    first.post("/admin/input?room=w0&type=Wind", R"({"seconds": 5})");
    pay(bea, 0);
    pay(bea, 0);
    return {{"guest_key", ann.seating().guest_key}, {"session", bea.seating().session}};
  }

  std::string name = testing::PrintToString(GetParam());
  std::string store = is_postgres() ? new_database() : (folder / "kept.db").string();
};

INSTANTIATE_TEST_SUITE_P(Compatibility, KeptStores, testing::Values(Backend::sqlite, Backend::postgres),
                         testing::PrintToStringParamName{});

TEST_P(KeptStores, AreReadWholeAndResumed) {
  const json kept = restore();
  for (const auto& [command, wanted] : kept.at("answers").items()) {
    SCOPED_TRACE(command);
    expect_all_of(answer(command), wanted);
  }
  EXPECT_EQ(json(tables()), kept.at("tables").at("before"));
  answer(kept.at("resume"));
  EXPECT_EQ(json(tables()), kept.at("tables").at("after"));
  EXPECT_EQ(answer("verify STORE")["problems"], json::array());
}

TEST_P(KeptStores, AreServedWithTheirRoomsSeatsAndProfiles) {
  const json kept = restore();
  Served server{folder.path(), "--worlds 2 --seed 1 --store " + store};
  // Until the killed nodes are replaced, a client would be passed on to the ports that they had.
  await([&] {
    const json status = server.get("/status.json");
    const auto runs = [](const json& room) { return room["state"] == "running"; };
    return status["nodes"].size() == 1 && std::ranges::count_if(status["rooms"], runs) >= 3;
  });
  const auto coins_of = [&](const Client& client) {
    const json room = server.get("/admin/inspect?room=" + client.seating().room);
    for (const json& entity : room["entities"]) {
      if (entity["id"] == to_string(client.seating().entity)) return entity["components"]["Purse"]["coins"];
    }
    return json{};
  };
  EXPECT_EQ(coins_of(server.join({.want = Want::named, .room = "den", .token = kept.at("guest_key")})), 5);
  EXPECT_EQ(coins_of(server.join({.want = Want::resume, .token = kept.at("session")})), 7);
  await([&] { return query(store, "SELECT sum(notes), sum(rings), sum(gifts) FROM tallies") == "2|1|-4;"; });
  server.process.signal(SIGTERM);
  EXPECT_EQ(server.process.wait().status, 0);
}

TEST_P(KeptStores, HaveProfilesThatAMigrationCounts) {
  restore();
  std::string later = read_file(folder / "game.lua");
  write_file(folder / "game.lua", later.insert(later.find("coins = u32()"), "gems = u8(), "));
  EXPECT_EQ(answer("migrate STORE --game game.lua --dry-run")["profiles"], 1) << "Bea's is in her room";
}

/// For a new version of the format. It writes to the working folder.
TEST_P(KeptStores, DISABLED_AreRecorded) {
  std::string earlier = read_file(folder / "game.lua");
  write_file(folder / "game.lua", earlier.replace(earlier.find("lamps"), 5, "wicks"));
  answer("run game.lua --worlds 2 --seed 1 --ticks 30 --store STORE");
  answer("rewind STORE --world w1 --tick 25 --as w2");
  answer("rewind STORE --world w0 --tick 10");
  write_file(folder / "game.lua", read_file(fixtures / "stores/game.lua"));
  answer("migrate STORE --game game.lua --drop-data");
  json kept = serve_and_crash();

  if (is_postgres()) {
    ASSERT_NE(query(store, "SELECT count(*) FROM orrery_mail"), "0;");
    run_tool("pg_dump --no-owner --no-privileges -f postgres.sql '" + store + "'");
  } else {
    query(store, "PRAGMA wal_checkpoint(TRUNCATE)");
    write_file("sqlite.db", read_file(store));
  }
  for (const char* command :
       {"verify STORE", "dump STORE --world w0", "dump STORE --world w1", "dump STORE --world den",
        "dump STORE --world w2", "dump STORE --world w0 --epoch 1 --tick 23",
        "log STORE --world w0 --kind input", "log STORE --world w1 --field Tally.beats --tick 1:30"})
    kept["answers"][command] = without_bookkeeping(answer(command));
  kept["tables"]["before"] = tables();
  std::this_thread::sleep_for(6s);  // For the alarm.
  kept["resume"] = "run game.lua --worlds 3 --seed 1 --ticks 400 --store STORE";
  answer(kept["resume"]);
  kept["tables"]["after"] = tables();
  write_file(name + ".json", kept.dump(1) + "\n");
}

using Compatibility = ProgramTest;

TEST_F(Compatibility, TheServerKeepsItsRoutesMetricsStatusAndLog) {
  fs::copy(fixtures / "server/game.lua", folder.path());
  const json kept = json::parse(read_file(fixtures / "server/interface.json"));
  Served server{folder.path(), "--worlds 2 --store game.db"};
  const Client ann = server.join({.want = Want::named, .room = "w0", .name = "Ann"});

  for (const bool as_admin : {false, true}) {
    for (const json& route : kept.at(as_admin ? "admin_routes" : "routes")) {
      const std::string answer = server.request(route[0], as_admin);
      EXPECT_THAT(answer, StartsWith("HTTP/1.1 " + route[1].dump())) << route;
      EXPECT_THAT(answer, HasSubstr("Content-Type: " + route[2].get<std::string>())) << route;
    }
  }
  const std::string metrics = server.request("GET /metrics", false);
  for (const json& line : kept.at("metrics")) EXPECT_THAT(metrics, HasSubstr("\n" + line.get<std::string>()));
  expect_all_of(server.get("/status.json", false), kept.at("status"));
  expect_all_of(server.get("/status.json"), kept.at("admin_status"));
  expect_all_of(server.get("/admin/inspect?room=w1"), kept.at("inspection"));

  const std::string player = ann.seating().player;
  const Client resumed = server.join({.want = Want::resume, .token = ann.seating().session});
  server.post("/admin/input?room=w0&type=Send", json{{"player", player}, {"to", "w1"}}.dump());
  server.process.wait_for("player_moved", 1);
  server.post("/admin/remove?room=w1&player=" + player);
  server.join({.want = Want::new_room, .room = "a", .kind = "tent"}).leave();
  server.join({.want = Want::new_room, .room = "b", .kind = "booth"}).leave();
  EXPECT_THROW(server.join({.token = std::string(100'000, 'x')}), Error);
  server.post("/admin/input?room=w0&type=Break");
  for (const char* event : {"room_unloaded", "room_erased", "tick_failed"}) server.process.wait_for(event, 1);
  server.process.signal(SIGTERM);

  std::vector<json> log;
  std::istringstream lines{server.process.wait().err};
  for (std::string line; std::getline(lines, line);) log.push_back(json::parse(line, nullptr, false));
  for (const json& wanted : kept.at("log"))
    EXPECT_TRUE(std::ranges::any_of(log, [&](const json& line) { return has_all_of(line, wanted); }))
        << wanted;
}

}  // namespace
}  // namespace orrery::test
