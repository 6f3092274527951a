#include <gmock/gmock.h>

#include <algorithm>
#include <csignal>
#include <future>
#include <thread>

#include <nlohmann/json.hpp>

#include <orrery/net/client.hpp>

#include "cli/bots/tally.hpp"
#include "cli/program.hpp"
#include "net/messages.hpp"
#include "server/certificates.hpp"
#include "server/edge/listener.hpp"

namespace orrery::test {
namespace {

using namespace std::chrono_literals;
using nlohmann::json;
using testing::HasSubstr;

constexpr const char* game = R"(
room "den" { capacity = 3 }
component "Score" { points = f32(), seen_by = "all" }
input "Push" { force = f32(0, { min = -1, max = 1 }), way = enum { "up", "down" }, words = text() }
input "Bid" { amount = u8(50, { min = 50, max = 60 }) }
on_join(function(_, player) player.Score = {} end)
on_input("Push", function(_, player, push) player.Score.points = push.force end)
on_input("Bid", function() end)
)";

class BotsCommand : public ProgramTest {
 protected:
  std::string serve(const std::string& flags = "") {
    write_file(folder / "den/game.lua", game);
    server.emplace(folder.path(), "orrery serve den --listen 127.0.0.1:0 --for 120" + flags);
    const std::string line = server->first_line();
    return line.substr(line.rfind(' ') + 1);
  }

  /// Runs two bots through a proxy, which gives each of the server's deltas to `meddle` first.
  Outcome run_through_proxy(const std::function<void(Bytes& delta, server::Peer& bot)>& meddle) {
    const std::string url = serve();
    server::Listener proxy{
        {.listen = {"127.0.0.1", 0}},
        server::Log{},
        {{}, [&](const std::shared_ptr<server::Peer>& bot, ByteView hello) {
           const auto node = proxy.dial(url);
           node->send(hello);
           bot->listen({[node](ByteView message) { node->send(message); }, [node] { node->close(); }});
           const auto pass_on = [&meddle, bot](ByteView message) {
             Bytes copy{message.begin(), message.end()};
             if (protocol::kind_of(message) == protocol::Message::delta) meddle(copy, *bot);
             bot->send(copy);
           };
           node->listen({pass_on, [bot] { bot->close(); }});
         }}};
    auto bots = std::async(std::launch::async, [&] {
      return run("orrery bots --bots 2 --for 2 --json " + to_url(proxy.address()));
    });
    while (bots.wait_for(0s) != std::future_status::ready)
      proxy.serve_until(server::Listener::Clock::now() + 5ms);
    return bots.get();
  }

  std::optional<Process> server;
};

TEST_F(BotsCommand, FillRoomsSendInputsAndLeave) {
  const std::string url = serve(" --store a.db");
  const Outcome outcome = run("orrery bots " + url + " --bots 5 --kind den --input-rate 40 --for 1.5 --json");
  ASSERT_EQ(outcome.status, 0) << outcome.err;
  const json result = json::parse(outcome.out);
  EXPECT_EQ(result["joined"], 5);
  EXPECT_EQ(result["ended_early"], 0);
  EXPECT_EQ(result["mismatches"], 0);
  EXPECT_GT(result["bytes_per_bot_second"], 0);
  const json& inputs = result["inputs"];
  EXPECT_EQ(inputs["applied"], inputs["sent"]);
  EXPECT_EQ(inputs["durable"], inputs["sent"]);
  EXPECT_GT(inputs["refused"], 0);
  EXPECT_LT(inputs["refused"], inputs["sent"]);
  EXPECT_THAT(outcome.err, HasSubstr("amount"));
  EXPECT_LE(result["latency_ms"]["applied"]["p50"], result["latency_ms"]["durable"]["max"]);

  const auto empty_rooms = [&] {
    return std::ranges::count(list_rooms(parse_address(url)), 0U, &RoomListing::players);
  };
  // Less than the grace period, after which they would be empty without a leave too.
  for (int tries = 0; tries < 200 && empty_rooms() < 2; ++tries) std::this_thread::sleep_for(50ms);
  EXPECT_GE(empty_rooms(), 2);
}

TEST_F(BotsCommand, TrustAServerOnlyByItsAuthority) {
  make_certificate(folder.path(), "node");
  const std::string url = serve(" --tls-cert node.pem --tls-key node.key");
  EXPECT_THAT(run("orrery bots " + url + " --bots 2 --for 0.2 --tls-ca node.pem").out,
              HasSubstr("2 of 2 joined"));
  expect_refusal("orrery bots " + url, 1, {"no bot could join", "not trusted"});
}

TEST_F(BotsCommand, ResumeWhenDropped) {
  int deltas = 0;
  const Outcome outcome = run_through_proxy([&](Bytes&, server::Peer& bot) {
    if (++deltas == 3) bot.close();
  });
  ASSERT_EQ(outcome.status, 0) << outcome.err;
  const json result = json::parse(outcome.out);
  EXPECT_GE(result["reconnections"], 1);
  EXPECT_EQ(result["inputs"]["applied"], result["inputs"]["sent"]);
}

TEST_F(BotsCommand, FailWhenAMirrorDiffers) {
  const Outcome outcome = run_through_proxy([](Bytes& delta, server::Peer&) {
    delta.at(4) ^= std::byte{1};  // In the hash, after a tick of one to three bytes.
  });
  EXPECT_EQ(outcome.status, 1);
  EXPECT_EQ(json::parse(outcome.out)["mismatches"], 2);
  EXPECT_THAT(outcome.err, HasSubstr("a mirror differed"));
}

TEST_F(BotsCommand, SayWhyNoneCouldJoin) {
  const std::string url = serve();
  expect_refusal("orrery bots " + url + " --room attic --for 100", 1, {"no bot could join", "attic"});
  server->signal(SIGTERM);
  server->wait();
  expect_refusal("orrery bots " + url + " --for 100", 1, {"no bot could join", "Connection refused"});
}

TEST_F(BotsCommand, RefuseWrongUsage) {
  expect_refusal("orrery bots", 2, {"URL"});
  expect_refusal("orrery bots 7477", 2, {"no port"});
  expect_refusal("orrery bots 127.0.0.1:1 --bots 10001", 2, {"--bots", "10000"});
  expect_refusal("orrery bots 127.0.0.1:1 --input-rate nan", 2, {"--input-rate"});
  expect_refusal("orrery bots 127.0.0.1:1 --room a --kind b", 2, {"--room", "--kind"});
}

TEST(Latencies, GivePercentilesToWithinAHundredth) {
  cli::Latencies latencies;
  for (int i = 1; i <= 1000; ++i) latencies.add(1ms * i);
  for (const double share : {0.5, 0.9, 0.99, 1.0})
    EXPECT_NEAR(latencies.milliseconds_of(share), 1000 * share, 10 * share);
}

}  // namespace
}  // namespace orrery::test
