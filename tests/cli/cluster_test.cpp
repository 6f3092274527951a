#include <gmock/gmock.h>

#include <csignal>
#include <format>
#include <map>
#include <set>

#include <nlohmann/json.hpp>

#include "cli/ledger.hpp"
#include "server/plain_socket.hpp"
#include "support/databases.hpp"

namespace orrery::test {
namespace {

using namespace std::chrono_literals;
using nlohmann::json;
using testing::HasSubstr;

/// Three processes on one Postgres.
class Cluster : public ProgramTest {
 protected:
  Cluster() {
    for (int node = 0; node < 3; ++node) nodes.emplace_back(folder.path(), command + "127.0.0.1:0");
    for (Process& node : nodes) addresses.push_back(address_of(node));
    for (std::size_t node = 0; node < 3; ++node) await([&] { return status(node)["nodes"].size() == 3; });
  }

  template <class F>
  static void await(F is_done) {
    for (const auto deadline = std::chrono::steady_clock::now() + 120s; !is_done();
         std::this_thread::sleep_for(50ms)) {
      if (std::chrono::steady_clock::now() > deadline) throw std::runtime_error{"it never happened"};
    }
  }

  json status(std::size_t node) const {
    const std::string answer = http_get(addresses[node].port, "/status.json");
    return json::parse(answer.substr(answer.find("\r\n\r\n")));
  }
  std::set<std::string> rooms_on(std::size_t node) const {
    std::set<std::string> names;
    const json all = status(node);
    for (const json& room : all["rooms"]) {
      if (room["state"] == "running") names.insert(room["name"].get<std::string>());
    }
    return names;
  }
  /// Every room runs on exactly one of these nodes.
  void expect_one_owner_each(std::initializer_list<std::size_t> living) const {
    std::map<std::string, int> owners;
    for (const std::size_t node : living) {
      for (const std::string& room : rooms_on(node)) ++owners[room];
    }
    for (const std::string& room : rooms) EXPECT_EQ(owners[room], 1) << room;
  }
  /// From `first` on.
  std::vector<Address> nodes_from(std::size_t first) const {
    std::vector<Address> order = addresses;
    std::ranges::rotate(order, order.begin() + static_cast<std::ptrdiff_t>(first % 3));
    return order;
  }

  /// One who stays in each of six rooms, all made through one node, and six who move among them.
  void start_playing() {
    for (const std::string& room : rooms)
      bots.emplace_back(nodes_from(0), Join{.want = Join::Want::new_room, .room = room});
    for (std::size_t at = 0; at < rooms.size(); ++at)
      bots.emplace_back(nodes_from(at), Join{.want = Join::Want::named, .room = rooms[at]}, rooms);
    await_progress(bots, 40);
  }

  /// Once all nodes have stopped.
  void expect_each_player_stored_once() const {
    EXPECT_EQ(run("ledger verify " + store).status, 0);
    EXPECT_EQ(run("ledger replay " + store).status, 0);
    std::multimap<std::string, json> tallies;
    std::size_t items = 0;
    for (const std::string& room : rooms) {
      const json world = json::parse(json_of("ledger dump " + store + " --world " + room));
      for (const json& entity : world["entities"]) {
        const json& components = entity["components"];
        items += components.contains("Item");
        if (components.contains("PlayerSeat"))
          tallies.emplace(components["PlayerSeat"]["id"], components["Tally"]);
      }
    }
    EXPECT_EQ(items, 3 * bots.size());
    for (const LedgerBot& bot : bots) {
      ASSERT_EQ(tallies.count(bot.client.seating().player), 1U);
      EXPECT_EQ(tallies.find(bot.client.seating().player)->second, json::parse(to_json(bot.expected)));
    }
  }

  void stop(std::size_t node) {
    nodes[node].signal(SIGTERM);
    const Outcome outcome = nodes[node].wait();
    EXPECT_EQ(outcome.status, 0) << outcome.err;
  }

  const std::string store = new_postgres_store();
  const std::string command =
      "ledger serve --threads 1 --for 550 --takeover 6s --store " + store + " --listen ";
  const std::vector<std::string> rooms{"r0", "r1", "r2", "r3", "r4", "r5"};
  std::deque<Process> nodes;
  std::vector<Address> addresses;
  std::deque<LedgerBot> bots;
};

TEST_F(Cluster, OneNodeIsKilledAndAnotherFrozenAndNoInputIsLostOrDoubled) {
  start_playing();
  expect_one_owner_each({0, 1, 2});
  for (std::size_t node = 0; node < 3; ++node) EXPECT_FALSE(rooms_on(node).empty()) << node;

  nodes[0].signal(SIGKILL);
  nodes[0].wait();
  await_progress(bots, 20);
  expect_one_owner_each({1, 2});

  nodes[1].signal(SIGSTOP);
  await([&] { return rooms_on(2).size() > rooms.size(); });
  await_progress(bots, 20);
  nodes[1].signal(SIGCONT);
  const Outcome thawed = nodes[1].wait();
  EXPECT_EQ(thawed.status, 1);
  EXPECT_THAT(thawed.err, HasSubstr("replaced"));

  await_progress(bots, 20);
  expect_exact_tallies(bots);
  stop(2);
  expect_each_player_stored_once();
}

TEST_F(Cluster, ADeployOfEveryNodeInTurnLosesNoMatch) {
  start_playing();
  std::deque<Process> newer;
  for (std::size_t node = 0; node < 3; ++node) {
    stop(node);
    address_of(newer.emplace_back(folder.path(), command + to_string(addresses[node])));
    await_progress(bots, 10);
  }
  expect_exact_tallies(bots);
  expect_one_owner_each({0, 1, 2});
  for (Process& node : newer) {
    node.signal(SIGTERM);
    EXPECT_EQ(node.wait().status, 0);
  }
  expect_each_player_stored_once();
}

TEST_F(Cluster, EveryNodeListsAndReachesEveryRoomAndAProfileFollowsItsPlayer) {
  const ClientOptions options{.types = ledger_types(), .timeout = 120s};
  std::deque<Client> hosts;
  for (const std::string& room : rooms)
    hosts.emplace_back(addresses[0], Join{.want = Join::Want::new_room, .room = room}, options);
  for (const Address& address : addresses)
    await([&] { return list_rooms(address).size() == rooms.size() + 1; });

  std::string key;
  std::deque<Client> visits;
  for (std::size_t at = 0; at < rooms.size(); ++at) {
    Client& visit = visits.emplace_back(
        addresses[at % 3], Join{.want = Join::Want::named, .room = rooms[at], .token = key}, options);
    if (key.empty()) key = visit.seating().guest_key;
    EXPECT_EQ(visit.world().get<Savings>(visit.player()).total, at);
    EXPECT_EQ(count_of<Tally>(visit.world()), 2U);
    for (const std::uint64_t input = visit.send(Add{1}); visit.progress().applied < input;) visit.update(1s);
  }

  Client& traveller = visits.back();
  for (const std::string& room : rooms) {
    traveller.send(Go{room});
    while (traveller.seating().room != room) traveller.update(1s);
    EXPECT_EQ(count_of<Item>(traveller.world()), 3U);
  }
  EXPECT_EQ(traveller.reconnections(), 0U);

  const Client first{addresses[1], {}, options};
  EXPECT_THAT(rooms, testing::Contains(first.seating().room));
  EXPECT_THROW(Client(addresses[2], {.want = Join::Want::new_room, .room = "r1"}, options), Disconnected);
}

}  // namespace
}  // namespace orrery::test
