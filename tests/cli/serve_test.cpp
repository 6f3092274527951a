#include <gmock/gmock.h>

#include <csignal>
#include <format>

#include <orrery/net/client.hpp>
#include <orrery/scene/components.hpp>

#include "cli/ledger.hpp"
#include "server/plain_socket.hpp"

namespace orrery::test {
namespace {

using namespace std::chrono_literals;
using testing::EndsWith;
using testing::HasSubstr;
using ServeCommand = ProgramTest;

const std::string rockets = " rocket.glb --set count=5 --worlds 2";
const std::string any_port = " --listen 127.0.0.1:0";

TEST_F(ServeCommand, AClientMirrorsTheFallAndASignalSavesItExactly) {
  Process server{folder.path(), "orrery serve" + rockets + any_port + " --store a.db --for 60"};
  const Address address = address_of(server);
  Client client{address, {.want = Join::Want::named, .room = "w1"}, {.reconnect_for = 0s}};
  const std::uint64_t joined = client.tick();
  while (client.tick() < joined + 10) ASSERT_TRUE(client.update(30s));
  EXPECT_EQ(client.world().size(), 6U);
  EXPECT_THAT(http_get(address.port, "/healthz"), EndsWith("ok\n"));
  EXPECT_THAT(http_get(address.port, "/metrics"), HasSubstr("\norrery_spectators 1\n"));

  server.signal(SIGTERM);
  EXPECT_THROW(while (client.update(30s)), Disconnected);
  EXPECT_EQ(server.wait().status, 0);

  const std::string stored = json_of("orrery run" + rockets + " --store a.db --ticks 0");
  EXPECT_EQ(stored, json_of(std::format("orrery run{} --ticks {}", rockets, client.tick())));
}

TEST_F(ServeCommand, StopsByItselfAfterTheTimeGiven) {
  const Outcome outcome = run("tumble serve --set count=5 --for 0.1" + any_port);
  EXPECT_EQ(outcome.status, 0);
  EXPECT_THAT(outcome.out, HasSubstr("Serving tumble: open http://127.0.0.1:"));
}

TEST_F(ServeCommand, RefusesAPortOrAStoreThatAnotherProcessHas) {
  Process server{folder.path(), "orrery serve" + rockets + any_port + " --store a.db --for 60"};
  const std::string taken = to_string(address_of(server));

  const Outcome same_port = run("orrery serve" + rockets + " --for 1 --store b.db --listen " + taken);
  EXPECT_EQ(same_port.status, 1);
  EXPECT_THAT(same_port.err, HasSubstr("cannot listen on " + taken));
  EXPECT_FALSE(std::filesystem::exists(folder / "b.db"));

  const Outcome same_store = run("orrery run" + rockets + " --store a.db");
  EXPECT_EQ(same_store.status, 1);
  EXPECT_THAT(same_store.err, HasSubstr("is in use by process"));
}

}  // namespace
}  // namespace orrery::test
