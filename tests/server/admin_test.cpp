#include <nlohmann/json.hpp>

#include "server/serving.hpp"

namespace orrery::test {
namespace {

using nlohmann::json;

const std::string token = "open-sesame-0123456789";

class Admin : public Serving {
 protected:
  Admin() {
    host.create("a", game);
    listen(game, {.admin_token = token, .title = "Ledger"});
  }

  json get(const std::string& path, const std::string& bearer = token) {
    const std::string answer = request("GET " + path, bearer);
    return json::parse(answer.substr(answer.find("\r\n\r\n")));
  }
  std::string post(const std::string& path, const std::string& body = {}) {
    return request("POST " + path, token, body);
  }

  Game game = ledger_game();
};

const auto is_ok = StartsWith("HTTP/1.1 200");

TEST_F(Admin, TheStatusShowsSeatsAndPrivateRoomsOnlyWithTheToken) {
  const Client ada = join({.name = "<Ada>"});
  const Client hidden = join({.want = Want::new_room, .room = "den", .is_private = true});
  const json open = get("/status.json", "");
  EXPECT_EQ(open["title"], "Ledger");
  EXPECT_EQ(open["players"], 2);
  ASSERT_EQ(open["rooms"].size(), 1U);
  EXPECT_EQ(open["rooms"][0]["state"], "running");
  EXPECT_GT(open["rooms"][0]["tick_seconds"], 0);
  EXPECT_THAT(open.dump(), AllOf(Not(HasSubstr("Ada")), Not(HasSubstr(ada.seating().player))));

  const json all = get("/status.json");
  EXPECT_EQ(all["rooms"][1]["name"], "den");
  EXPECT_EQ(all["rooms"][0]["seats"][0],
            (json{{"id", ada.seating().player}, {"name", "<Ada>"}, {"is_away", false}}));
  EXPECT_EQ(all["admin_inputs"][0].dump(), R"({"example":{"amount":0},"name":"Gift"})");
}

TEST_F(Admin, NothingIsDoneWithoutTheToken) {
  for (const char* line : {"POST /admin/pause?room=a", "GET /admin/inspect?room=a", "GET /status.json"})
    EXPECT_THAT(request(line, "a-wrong-guess"), StartsWith("HTTP/1.1 401"));
  EXPECT_THAT(request("POST /admin/pause?room=a"), StartsWith("HTTP/1.1 401"));
  EXPECT_THAT(request("GET /admin/pause?room=a", token), StartsWith("HTTP/1.1 405"));
  EXPECT_THAT(log, AllOf(HasSubstr("admin_refused"), Not(HasSubstr("a-wrong-guess")), Not(HasSubstr(token))));
  listen(game);
  EXPECT_THAT(request("POST /admin/pause?room=a"), StartsWith("HTTP/1.1 403"));
  EXPECT_EQ(host.status("a").state, WorldState::running);
}

TEST_F(Admin, PausesInspectsAndResumesARoom) {
  const Client client = join();
  EXPECT_THAT(post("/admin/pause?room=a"), is_ok);
  const json world = get("/admin/inspect?room=a");
  EXPECT_EQ(world["tick"], host.find("a")->tick());
  EXPECT_EQ(world["resources"]["Table"]["stake"], 1);
  EXPECT_EQ(world["entities"].size(), 4U);
  EXPECT_EQ(world["entities"][0]["components"]["PlayerSeat"]["id"], client.seating().player);
  EXPECT_THAT(post("/admin/resume?room=a"), is_ok);
  EXPECT_EQ(host.status("a").state, WorldState::running);
  EXPECT_THAT(post("/admin/pause?room=b"), AllOf(StartsWith("HTTP/1.1 404"), HasSubstr("no room named 'b'")));
  EXPECT_THAT(post("/admin/pause"), AllOf(StartsWith("HTTP/1.1 400"), HasSubstr("needs ?room=")));
}

TEST_F(Admin, RemovesAPlayer) {
  Client client = join();
  EXPECT_THAT(post("/admin/remove?room=a&player=nobody"), StartsWith("HTTP/1.1 404"));
  EXPECT_THAT(post("/admin/remove?room=a&player=" + client.seating().player), is_ok);
  EXPECT_THAT([&] { follow_to_the_end(client); }, is_dismissed(Reason::removed, "an admin"));
  EXPECT_THAT([&] { join(resuming(client.seating().session)); }, is_dismissed(Reason::expired, ""));
  serve_until([&] { return host.find("a")->size() == 0; });
}

TEST_F(Admin, SendsAnInputThatIsCheckedAndLogged) {
  Client client = join();
  EXPECT_THAT(post("/admin/input?room=a&type=Add", "{}"), HasSubstr("no admin input named 'Add'"));
  EXPECT_THAT(post("/admin/input?room=a&type=Gift", R"({"amont": 5})"),
              AllOf(StartsWith("HTTP/1.1 400"), HasSubstr("amount")));
  EXPECT_THAT(log, Not(HasSubstr("admin_acted")));
  EXPECT_THAT(post("/admin/input?room=a&type=Gift", R"({"amount": 5})"), is_ok);
  follow(client, [&] { return client.world().get<Savings>(client.player()).total == 5; });
  EXPECT_THAT(log, HasSubstr(R"("action":"input","room":"a","type":"Gift","value":"{\"amount\":5}")"));
}

}  // namespace
}  // namespace orrery::test
