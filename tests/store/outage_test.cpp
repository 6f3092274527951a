/// A Postgres that is slow or gone, or whose answer is lost.

#include <libpq-fe.h>
#include <poll.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <unistd.h>

#include <array>
#include <atomic>
#include <thread>

#include "store/fixture.hpp"

namespace orrery::test {
namespace {

using namespace std::chrono_literals;
using testing::ElementsAre;
using testing::HasSubstr;

/// Stands between a store and the tests' server, for one connection at a time.
class Relay {
 public:
  Relay() {
    const sockaddr_un address = socket_in(folder_.path());
    EXPECT_EQ(bind(listener_, reinterpret_cast<const sockaddr*>(&address), sizeof address), 0);
    EXPECT_EQ(listen(listener_, 8), 0);
    thread_ = std::thread{[this] {
      for (int client = 0; (client = accept(listener_, nullptr, nullptr)) >= 0; close(client)) {
        if (!is_down) carry(client);
      }
      for (const int server : abandoned_) close(server);
    }};
  }
  ~Relay() {
    shutdown(listener_, SHUT_RDWR);
    thread_.join();
    close(listener_);
  }
  Relay(const Relay&) = delete;
  Relay& operator=(const Relay&) = delete;

  /// The later of two hosts counts.
  std::string in_the_way_of(const std::string& url) const { return url + "&host=" + folder_.path().string(); }

  std::atomic<bool> is_down = false;
  /// The next word that a commit is done is dropped with the client, and the server is not told of that.
  std::atomic<bool> loses_an_answer = false;

 private:
  static sockaddr_un socket_in(const std::filesystem::path& folder) {
    sockaddr_un address{AF_UNIX, {}};
    (folder / ".s.PGSQL.5432").string().copy(address.sun_path, sizeof address.sun_path - 1);
    return address;
  }

  void carry(int client) {
    const int server = socket(AF_UNIX, SOCK_STREAM, 0);
    const sockaddr_un address = socket_in(shared_postgres());
    EXPECT_EQ(connect(server, reinterpret_cast<const sockaddr*>(&address), sizeof address), 0);
    std::array<pollfd, 2> ends{{{client, POLLIN, 0}, {server, POLLIN, 0}}};
    std::array<char, 1 << 16> buffer{};
    while (!is_down) {
      if (poll(ends.data(), ends.size(), 5) <= 0) continue;
      const bool is_answer = ends[1].revents != 0;
      const ssize_t size = read(is_answer ? server : client, buffer.data(), buffer.size());
      if (size <= 0) break;
      if (is_answer && std::string_view(buffer.data(), size).find("COMMIT") != std::string::npos &&
          loses_an_answer.exchange(false))
        return abandoned_.push_back(server);
      send(is_answer ? client : server, buffer.data(), size, MSG_NOSIGNAL);
    }
    close(server);
  }

  TempDir folder_;
  int listener_ = socket(AF_UNIX, SOCK_STREAM, 0);
  std::vector<int> abandoned_;
  std::thread thread_;
};

void run_for_fifty_rounds(Process& process) {
  for (int round = 0; round < 50; ++round) {
    process.time += 50ms;
    process.host.advance();
  }
}

class Outages : public testing::Test {
 public:
  std::string location = new_postgres_store();
  Game game = counting_game();
  Relay relay;
};

TEST_F(Outages, ACommitWhoseAnswerWasLostIsNotAppliedTwice) {
  Process process{relay.in_the_way_of(location), game};
  process.world();
  process.run_to(1);
  relay.loses_an_answer = true;
  ASSERT_TRUE(process.host.input("w0", Deposit{1}));
  process.host.step();
  process.run_to(4);
  EXPECT_FALSE(relay.loses_an_answer);
  EXPECT_EQ(query(location, "SELECT count(*) FROM orrery_log"), "5;");
  EXPECT_THAT(Archive{location}.read("w0", {}, game).resource<Ledger>().numbers, ElementsAre(1));
  expect_sound(location);
}

TEST_F(Outages, TheWorldsWaitWhileItIsGoneAndGoOnWhenItIsBack) {
  Process process{relay.in_the_way_of(location), game, {.backlog = 3}};
  const World& world = process.world();
  process.run_to(2);
  relay.is_down = true;
  std::this_thread::sleep_for(20ms);
  while (process.notices.empty()) run_for_fifty_rounds(process);
  const std::uint64_t held_at = world.tick();
  run_for_fifty_rounds(process);
  EXPECT_EQ(world.tick(), held_at);
  EXPECT_THAT(process.host.held_up_by(), HasSubstr("cannot be reached"));

  relay.is_down = false;
  process.host.step_until(30);
  process.store.close();
  EXPECT_THAT(epochs_in(location), ElementsAre("start 0-30"));
}

TEST_F(Outages, ASlowOneBoundsTheBacklog) {
  Process process{location, game, {.backlog = 3}};
  const World& world = process.world();
  process.run_to(2);
  std::unique_ptr<PGconn, decltype(&PQfinish)> other{PQconnectdb(location.c_str()), PQfinish};
  PQclear(PQexec(other.get(), "BEGIN; LOCK TABLE orrery_store"));
  run_for_fifty_rounds(process);
  EXPECT_LT(world.tick(), 10U);
  EXPECT_THAT(process.host.held_up_by(), HasSubstr("is slow"));
  EXPECT_FALSE(process.store.wait_until_durable("w0", world.tick(), 10ms));
  other.reset();
  EXPECT_TRUE(process.store.wait_until_durable("w0", world.tick(), 60s));
  EXPECT_EQ(process.host.held_up_by(), "");
}

TEST_F(Outages, AProcessThatWasCutOffWritesNothingOverItsSuccessor) {
  Process first{relay.in_the_way_of(location), game};
  first.world();
  first.run_to(2);
  relay.is_down = true;
  {
    Process second{location, game};
    second.world();
    second.run_to(5);
  }
  relay.is_down = false;
  first.host.step();
  EXPECT_THAT([&] { first.store.flush(); }, fails_with(Code::misuse, "another process"));
  EXPECT_THAT([&] { first.host.step(); }, fails_with(Code::misuse, "another process"));
  EXPECT_THAT(epochs_in(location), ElementsAre("start 0-2", "recovery 2-5"));
}

}  // namespace
}  // namespace orrery::test
