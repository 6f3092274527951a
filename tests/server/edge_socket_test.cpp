#include <fcntl.h>

#include <algorithm>
#include <list>

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <orrery/core/error.hpp>

#include "certificates.hpp"
#include "edge_echo.hpp"
#include "support/files.hpp"

namespace orrery::test::edge {
namespace {

using namespace std::chrono_literals;
using Clock = server::Listener::Clock;
using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::StartsWith;
using testing::ThrowsMessage;

/// Each test runs without TLS and with it.
class Sockets : public testing::TestWithParam<bool> {
 protected:
  Sockets() {
    if (GetParam()) options.tls = make_certificate(folder.path(), "server");
    if (GetParam()) ca_file = options.tls->certificate;
  }

  TempDir folder;
  ServerOptions options = on_any_port();
  std::filesystem::path ca_file;
};

INSTANTIATE_TEST_SUITE_P(Edge, Sockets, testing::Bool(),
                         [](const auto& test) { return test.param ? "Tls" : "Plain"; });

/// What a dialled peer has heard.
struct Caller {
  Caller(Echo& from, const std::string& contact) : peer(from.listener.dial(contact)) {
    peer->listen({[this](ByteView message) { heard.push_back(text_of(message)); }, [this] { ++lost; }});
  }
  std::shared_ptr<server::Peer> peer;
  std::vector<std::string> heard;
  int lost = 0;
};

TEST_P(Sockets, CarryMessagesOfEverySizeInOrder) {
  options.limits.message_bytes = 1'000'000;
  Echo echo{options};
  WebSocket socket = echo.join(ca_file);
  EXPECT_THAT(echo.peers.at(0)->address(), StartsWith("127.0.0.1:"));
  std::vector<std::string> messages;
  for (const int size : {0, 1, 125, 126, 127, 1024, 65'535, 65'536, 1'000'000, 3}) {
    for (auto& text = messages.emplace_back(); std::ssize(text) < size;)
      text += static_cast<char>(text.size() % 251);
  }
  echo.serving([&] {
    for (const auto& message : messages) socket.send(bytes_of(message), patience);
    for (const auto& message : messages) EXPECT_TRUE(next_text(socket) == message) << message.size();
    EXPECT_FALSE(socket.receive(1ms));
  });
}

TEST_P(Sockets, CloseAfterWhatIsQueuedAndReportNoLoss) {
  Echo echo{options};
  WebSocket socket = echo.join(ca_file);
  echo.serving([&] {
    socket.send(bytes_of("close"), patience);
    EXPECT_EQ(next_text(socket), "close");
    EXPECT_THAT([&] { socket.receive(patience); }, ThrowsMessage<Error>(HasSubstr("code 1000")));
  });
  echo.listener.close(Clock::now() + patience);
  EXPECT_EQ(echo.lost, 0);
  EXPECT_EQ(echo.listener.connections(), 0);
  EXPECT_EQ(echo.peers.at(0).use_count(), 1);
}

TEST_P(Sockets, ReportALossOnceAndOnlyForThatPeer) {
  Echo echo{options};
  WebSocket stays = echo.join(ca_file);
  WebSocket throws = echo.join(ca_file);
  echo.join(ca_file);
  throws.send(bytes_of("throw"), patience);
  echo.serve_until([&] { return echo.lost == 2 && echo.listener.connections() == 1; });
  EXPECT_THROW(throws.receive(patience), Error);
  stays.send(bytes_of("still"), patience);
  EXPECT_EQ(echo.serving([&] { return next_text(stays); }), "still");
  EXPECT_EQ(echo.lost, 2);
}

TEST_P(Sockets, SayGoodbyeAtEachLimit) {
  options.limits = {.connections = 1, .message_bytes = 10};
  Echo echo{options};
  WebSocket first = echo.join(ca_file);
  echo.serving([&] {
    WebSocket second{echo.listener.address(), patience, ca_file};
    EXPECT_THAT(next_text(second), AllOf(StartsWith("\x02\x06"), HasSubstr("limit of 1 connections")));
    first.send(bytes_of(std::string(2'000'000, 'x')), patience);
    EXPECT_THAT(next_text(first), AllOf(StartsWith("\x02\x03"), HasSubstr("limit of 10 bytes")));
    EXPECT_THAT([&] { first.receive(patience); }, ThrowsMessage<Error>(HasSubstr("code 1009")));
  });
  EXPECT_EQ(echo.listener.refused(), 2);
  EXPECT_EQ(echo.lost, 1);
  EXPECT_NO_THROW(echo.join(ca_file));
}

TEST_P(Sockets, CountWhatASlowPeerHasNotTaken) {
  Echo echo{options};
  WebSocket socket = echo.join(ca_file);
  const auto peer = echo.peers.at(0);
  const std::string message(100'000, 'x');
  for (int i = 0; i < 100; ++i) {
    peer->send(bytes_of(message));
    echo.listener.serve_until({});
  }
  EXPECT_GT(peer->waiting_bytes(), 9'000'000);
  echo.serving([&] {
    for (int i = 0; i < 100; ++i) ASSERT_TRUE(next_text(socket) == message);
  });
  EXPECT_EQ(peer->waiting_bytes(), 0);
}

TEST_P(Sockets, DialAnotherNodeByItsContact) {
  options.advertise = Address{"localhost", 0};
  if (GetParam()) options.tls = make_certificate(folder.path(), "node", "DNS:another.example");
  Echo echo{options};
  Caller caller{echo, echo.listener.contact()};
  caller.peer->send(bytes_of("one"));
  caller.peer->send(bytes_of("two"));
  echo.serve_until([&] { return caller.heard.size() == 2; });
  EXPECT_THAT(caller.heard, ElementsAre("one", "two"));

  echo.peers.at(0)->send(bytes_of(std::string(100'000, 'x')));
  echo.peers.at(0)->close();
  echo.serve_until([&] { return caller.lost == 1; });
  EXPECT_EQ(caller.heard.back().size(), 100'000);
  EXPECT_FALSE(caller.peer->open());
}

TEST_P(Sockets, DeliverWhatADiallerSentBeforeItClosed) {
  Echo echo{options};
  const Caller caller{echo, echo.listener.contact()};
  caller.peer->send(bytes_of("last words"));
  caller.peer->close();
  echo.serve_until([&] { return echo.lost == 1; });
  EXPECT_EQ(caller.lost, 0);
}

TEST(Listener, LosesADialThatIsRefusedOrNeverAnswered) {
  Echo echo;
  const Echo asleep;
  const Caller unanswered{echo, asleep.listener.contact()};
  const std::string stopped = Echo{}.listener.contact();
  const Caller refused{echo, stopped};
  EXPECT_TRUE(refused.peer->open());
  echo.serve_until([&] { return refused.lost == 1 && unanswered.lost == 1; });
  EXPECT_THAT(echo.log, HasSubstr("Connection refused"));
}

TEST(Listener, DoesNotLogEachOfManyDialsThatFail) {
  Echo echo;
  const std::string stopped = Echo{}.listener.contact();
  std::list<Caller> callers;
  while (callers.size() < 100) callers.emplace_back(echo, stopped);
  echo.serve_until([&] { return std::ranges::all_of(callers, &Caller::lost); });
  EXPECT_LT(std::ranges::count(echo.log, '{'), 50);
}

TEST(Listener, SaysGoodbyeToASocketWithNoHello) {
  ServerOptions options = on_any_port();
  options.limits.handshake = 100ms;
  Echo echo{options};
  const RawSocket socket{echo.port()};
  socket.send(upgrade_request());
  EXPECT_THAT(echo.serving([&] { return socket.read(); }), HasSubstr("no hello came within 0.1 s"));
}

TEST(Listener, PingsASilentPeerAndThenDropsIt) {
  Echo echo{on_any_port(), 600ms};
  const RawSocket socket{echo.port()};
  socket.send(upgrade_request() + frame("he", '\x02') + frame("ping", '\x89') + frame("llo", '\x80'));
  EXPECT_THAT(
      echo.serving([&] { return socket.read(); }),
      AllOf(HasSubstr("\x8a\x04ping"), HasSubstr("\x82\x05hello"), HasSubstr(std::string{'\x89', 0})));
  echo.serve_until([&] { return echo.lost == 1; });
}

TEST(Listener, NoticesAnEndThatCameWithTheLastMessage) {
  Echo echo;
  const RawSocket socket{echo.port()};
  socket.send(upgrade_request() + frame("hello"));
  echo.serve_until([&] { return !echo.peers.empty(); });
  socket.send(frame("last"));
  socket.hang_up();
  echo.serve_until([&] { return echo.lost == 1; });
  EXPECT_THAT(socket.read("last"), HasSubstr("last"));
}

TEST(Listener, DropsAPeerThatPingsAndNeverReads) {
  Echo echo;
  const RawSocket socket{echo.port()};
  socket.send(upgrade_request() + frame("hello"));
  echo.serving([&] {
    for (int i = 0; i < 100'000 && socket.send(frame(std::string(125, 'x'), '\x89'));) ++i;
  });
  echo.serve_until([&] { return echo.lost == 1; });
  EXPECT_EQ(echo.peers.at(0)->waiting_bytes(), 0);
}

TEST(Listener, StillServesEveryoneWhileItLetsMessagesGather) {
  Echo echo;
  WebSocket socket = echo.join();
  echo.serving([&] {
    for (const auto end = Clock::now() + 700ms; Clock::now() < end;) {
      for (int i = 0; i < 200; ++i) socket.send(bytes_of(std::to_string(i)), patience);
      for (int i = 0; i < 200; ++i) ASSERT_EQ(next_text(socket), std::to_string(i));
    }
  });
  EXPECT_NO_THROW(echo.join());
}

TEST(Listener, ReturnsWhenWokenFromAnyThread) {
  Echo echo;
  const auto never = Clock::now() + patience;
  echo.listener.wake();
  echo.listener.serve_until(never);
  const auto waker = std::async(std::launch::async, [&] { echo.listener.wake(); });
  echo.listener.serve_until(never);
  waker.wait();
  EXPECT_LT(Clock::now(), never);
}

TEST(Tls, TrustsOnlyTheRightAuthorityNameAndPin) {
  const TempDir folder;
  ServerOptions options = on_any_port();
  options.tls = make_certificate(folder.path(), "server", "DNS:localhost");
  const auto own = options.tls->certificate;
  Echo echo{options};
  const auto connect = [&](const std::string& host, const std::filesystem::path& ca_file, bool tls = true) {
    return [=, &echo] { echo.serving([&] { WebSocket{{host, echo.port(), tls}, patience, ca_file}; }); };
  };
  EXPECT_NO_THROW(connect("localhost", own)());
  EXPECT_THAT(connect("127.0.0.1", own), ThrowsMessage<Error>(HasSubstr("mismatch")));
  EXPECT_THAT(connect("localhost", {}), ThrowsMessage<Error>(HasSubstr("not trusted")));
  EXPECT_THAT(connect("localhost", make_certificate(folder.path(), "other").certificate),
              ThrowsMessage<Error>(HasSubstr("not trusted")));
  EXPECT_THAT(connect("localhost", folder / "absent.pem"), ThrowsMessage<Error>(HasSubstr("absent.pem")));
  EXPECT_THAT(connect("localhost", {}, false), ThrowsMessage<Error>(HasSubstr("without TLS")));

  const Caller caller{echo, to_url(echo.listener.address()) + "#" + std::string(64, '0')};
  caller.peer->send(bytes_of("secret"));
  echo.serve_until([&] { return caller.lost == 1; });
  EXPECT_TRUE(echo.peers.empty());
  EXPECT_THAT(echo.log, HasSubstr("not the one that was expected"));
}

TEST(Tls, AFailedHandshakeEndsWithAnAlert) {
  const TempDir folder;
  Echo echo{{.listen = {"127.0.0.1", 0}, .tls = make_certificate(folder.path(), "server")}};
  const RawSocket socket{echo.port()};
  socket.send({"\x16\x03\x03\x00\x04\x01\x00\x00\x00", 9});  // An empty ClientHello.
  EXPECT_THAT(echo.serving([&] { return socket.read(); }), StartsWith("\x15\x03"));
}

TEST(Listener, AProgramThatItStartsGetsNoneOfItsSockets) {
  const auto inherited_sockets = [] {
    return std::ranges::count_if(std::filesystem::directory_iterator{"/proc/self/fd"}, [](const auto& entry) {
      return entry.is_socket() && fcntl(std::stoi(entry.path().filename()), F_GETFD) == 0;
    });
  };
  const auto before = inherited_sockets();
  Echo echo;
  const WebSocket socket = echo.join();
  EXPECT_EQ(inherited_sockets(), before);
}

TEST(Tls, NamesTheFileThatIsWrong) {
  const TempDir folder;
  const TlsOptions one = make_certificate(folder.path(), "one");
  const TlsOptions two = make_certificate(folder.path(), "two");
  const auto start = [](const TlsOptions& tls) {
    return [tls] { Echo{{.listen = {"127.0.0.1", 0}, .tls = tls}}; };
  };
  EXPECT_THAT(start({folder / "absent.pem", one.key}),
              ThrowsMessage<Error>(AllOf(HasSubstr("absent.pem"), HasSubstr("No such file"))));
  EXPECT_THAT(start({one.certificate, one.certificate}),
              ThrowsMessage<Error>(HasSubstr("one.pem' as the TLS key")));
  EXPECT_THAT(start({one.key, one.key}), ThrowsMessage<Error>(HasSubstr("one.key' as the TLS certificate")));
  EXPECT_THAT(start({one.certificate, two.key}), ThrowsMessage<Error>(HasSubstr("two.key' does not belong")));
}

TEST(Address, TakesAUrlWithItsSchemesPort) {
  EXPECT_EQ(parse_address("https://example.com/"), (Address{"example.com", 443, true}));
  EXPECT_EQ(parse_address("http://[::1]"), (Address{"::1", 80, false}));
  EXPECT_EQ(to_url(parse_address("wss://[::1]:7/")), "wss://[::1]:7");
  EXPECT_THAT([] { parse_address("ws://a/b"); }, ThrowsMessage<Error>(HasSubstr("more than a host")));
}

}  // namespace
}  // namespace orrery::test::edge
