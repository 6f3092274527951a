#include <gmock/gmock.h>

#include <csignal>
#include <format>

#include <nlohmann/json.hpp>

#include "cli/ledger.hpp"
#include "support/databases.hpp"

namespace orrery::test {
namespace {

using nlohmann::json;

class Restart : public ProgramTest, public testing::WithParamInterface<std::tuple<Backend, int>> {};

INSTANTIATE_TEST_SUITE_P(, Restart,
                         testing::Combine(testing::Values(Backend::sqlite, Backend::postgres),
                                          testing::Values(SIGTERM, SIGKILL)),
                         [](const auto& given) {
                           return testing::PrintToString(std::get<0>(given.param)) +
                                  (std::get<1>(given.param) == SIGTERM ? "_politely" : "_by_force");
                         });

TEST_P(Restart, TwentyMatchesGoOnWhereTheyWere) {
  const auto [backend, signal] = GetParam();
  const std::string store = new_store(backend, folder);
  const std::string command = "ledger serve --threads 1 --for 500 --store " + store + " --listen ";
  std::optional<Process> server{std::in_place, folder.path(), command + "127.0.0.1:0"};
  const Address address = address_of(*server);
  std::deque<LedgerBot> bots;
  for (int match = 0; match < 20; ++match)
    bots.emplace_back(std::vector{address},
                      Join{.want = Join::Want::new_room, .room = std::format("m{}", match)});
  await_progress(bots, 10);

  server->signal(signal);
  EXPECT_EQ(server->wait().status, signal == SIGTERM ? 0 : 128 + SIGKILL);
  const auto dump = [&](int match, const std::string& when = {}) {
    return json::parse(json_of(std::format("ledger dump {} --world m{} {}", store, match, when)));
  };
  std::vector<json> stopped(20);
  for (int match = 0; match < 20; ++match) stopped[match] = dump(match);

  server.emplace(folder.path(), command + to_string(address));
  address_of(*server);
  await_progress(bots, 20);
  expect_exact_tallies(bots);
  server->signal(SIGTERM);
  EXPECT_EQ(server->wait().status, 0);

  for (int match = 0; match < 20; ++match) {
    SCOPED_TRACE(match);
    const std::uint64_t tick = stopped[match]["tick"];
    EXPECT_GE(bots[match].client.reconnections(), 1U);
    EXPECT_EQ(dump(match, std::format("--tick {}", tick))["hash"], stopped[match]["hash"]);
    const json now = dump(match);
    const std::uint64_t fifths = now["tick"].get<std::uint64_t>() / 5;
    EXPECT_GT(now["tick"], tick);
    EXPECT_NEAR(now["resources"]["Chimes"]["count"].get<double>(), static_cast<double>(fifths), 1);
    // The first client's entity, and no second one.
    const auto seats_in = [](const json& world) {
      std::vector<std::string> ids;
      for (const json& entity : world["entities"]) {
        if (entity["components"].contains("PlayerSeat")) ids.push_back(entity["id"]);
      }
      return ids;
    };
    EXPECT_THAT(seats_in(now), testing::ElementsAre(to_string(bots[match].client.seating().entity)));
    EXPECT_EQ(seats_in(now), seats_in(stopped[match]));
    for (const json& entity : now["entities"]) {
      if (!entity["components"].contains("Cuckoo")) continue;
      EXPECT_NEAR(entity["components"]["Cuckoo"]["calls"].get<double>(), static_cast<double>(fifths), 1);
    }
  }
  EXPECT_EQ(run("ledger verify " + store).status, 0);
  EXPECT_EQ(run("ledger replay " + store).status, 0);
}

}  // namespace
}  // namespace orrery::test
