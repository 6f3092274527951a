#include <list>

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <orrery/core/error.hpp>

#include "edge_echo.hpp"
#include "server/edge/origins.hpp"

namespace orrery::test::edge {
namespace {

using namespace std::chrono_literals;
using testing::AllOf;
using testing::EndsWith;
using testing::HasSubstr;
using testing::Not;
using testing::StartsWith;
using testing::ThrowsMessage;

std::string ask(Echo& echo, const std::string& request) {
  return echo.serving([&] {
    const RawSocket socket{echo.port()};
    socket.send(request);
    socket.hang_up();
    return socket.read();
  });
}

TEST(Http, GivesAHandlerTheDecodedRequest) {
  Echo echo;
  EXPECT_THAT(ask(echo,
                  "POST /a%20b+c?x=1+%26&flag HTTP/1.1\r\nauthorization: bearer key\r\nContent-Length: "
                  "4\r\n\r\nbody"),
              AllOf(StartsWith("HTTP/1.1 200 OK"), HasSubstr("X-Content-Type-Options: nosniff\r\n"),
                    EndsWith("\r\n\r\nPOST /a b+c [flag=] [x=1 &] <key> body")));
  EXPECT_THAT(
      ask(echo, "POST / HTTP/1.1\r\nTransfer-Encoding: chunked\r\n\r\n1\r\na\r\n2\r\nbc\r\n0\r\n\r\n"),
      EndsWith("<> abc"));
  EXPECT_THAT(ask(echo, "HEAD /x HTTP/1.1\r\n\r\n"),
              AllOf(HasSubstr("Content-Length: 10\r\n"), EndsWith("\r\n\r\n")));
}

TEST(Http, KeepsALineBreakOutOfAHeader) {
  Echo echo;
  EXPECT_THAT(ask(echo, "HEAD /%0d%0aSet-Cookie:a HTTP/1.1\r\n\r\n"),
              HasSubstr("X-Path: /  Set-Cookie:a\r\n"));
}

TEST(Http, KeepsAConnectionForMoreRequestsHoweverTheyAreCut) {
  Echo echo;
  echo.serving([&] {
    const RawSocket socket{echo.port()};
    for (const char letter : std::string{"GET /one HTTP/1.1\r\nHost: a\r\n\r\n"}) socket.send({&letter, 1});
    EXPECT_THAT(socket.read("<> "), EndsWith("GET /one <> "));
    socket.send("GET /two HTTP/1.1\r\n\r\nGET /three HTTP/1.1\r\nConnection: close\r\n\r\n");
    EXPECT_THAT(socket.read(), AllOf(HasSubstr("GET /two <> HTTP/1.1 200"), EndsWith("GET /three <> ")));
  });
}

TEST(Http, HoldsOnlySoManyDownloadsThatNobodyReads) {
  Echo echo;
  std::list<RawSocket> readers;
  const auto start_download = [&] {
    return echo.serving([&] {
      const RawSocket& socket = readers.emplace_back(echo.port());
      socket.send("GET /large HTTP/1.1\r\n\r\n");
      return socket.read("\r\n").substr(0, 12);
    });
  };
  for (int reader = 0; reader < 4; ++reader) ASSERT_EQ(start_download(), "HTTP/1.1 200");
  EXPECT_THAT(ask(echo, "GET /large HTTP/1.1\r\n\r\n").substr(0, 400),
              AllOf(StartsWith("HTTP/1.1 503"), HasSubstr("limit of 256 MiB")));
  EXPECT_THAT(ask(echo, "GET /small HTTP/1.1\r\n\r\n"), StartsWith("HTTP/1.1 200"));
  readers.clear();
  echo.serve_until([&] { return start_download() == "HTTP/1.1 200"; });
}

TEST(Http, RefusesABadRequestWithASentence) {
  Echo echo;
  const std::string cases[][3] = {
      {"DELETE / HTTP/1.1\r\n\r\n", "405", "Use GET, HEAD or POST"},
      {"GET /%zz HTTP/1.1\r\n\r\n", "400", "malformed"},
      {"GET /%00 HTTP/1.1\r\n\r\n", "400", "malformed"},
      {"GET /?a=%4 HTTP/1.1\r\n\r\n", "400", "malformed"},
      {"\x16\x03\x01 hello", "400", "not an HTTP request"},
      {"POST / HTTP/1.1\r\nContent-Length: 1000000000\r\n\r\n", "413", "limit of 16384 bytes"},
      {"GET / HTTP/1.1\r\nCookie: " + std::string(40'000, 'x'), "431", "limit of 16384 bytes"},
      {"GET / HTTP/1.1\r\nConnection: upgrade\r\nUpgrade: websocket\r\n\r\n", "426", "version 13"},
      {"GET /x HTTP/1.1\r\nConnection: upgrade\r\nUpgrade: websocket\r\n\r\n", "404", "at the path /"},
      {"GET /throw HTTP/1.1\r\n\r\n", "500", "log says why"}};
  for (const auto& [request, status, sentence] : cases) {
    EXPECT_THAT(ask(echo, request), AllOf(StartsWith("HTTP/1.1 " + status), HasSubstr(sentence)));
  }
  EXPECT_THAT(echo.log, HasSubstr("a page's fault"));
}

TEST(Http, EndsARequestThatNeverFinishes) {
  ServerOptions options = on_any_port();
  options.limits.handshake = 100ms;
  Echo echo{options};
  const RawSocket slow{echo.port()};
  const RawSocket mute{echo.port()};
  slow.send("GET / HT");
  EXPECT_THAT(echo.serving([&] { return slow.read(); }),
              AllOf(StartsWith("HTTP/1.1 408"), HasSubstr("0.1 s")));
  EXPECT_EQ(echo.serving([&] { return mute.read(); }), "");
}

TEST(Http, AnswersWhenPlayersAndIdleSocketsHaveTakenEveryPlace) {
  ServerOptions options = on_any_port();
  options.limits.connections = 1;
  options.limits.handshake = 1h;
  Echo echo{options};
  const WebSocket player = echo.join();
  std::list<RawSocket> idle;
  echo.serving([&] {
    while (idle.size() < 300) idle.emplace_back(echo.port());
  });
  EXPECT_THAT(ask(echo, "GET /healthz HTTP/1.1\r\n\r\n"), StartsWith("HTTP/1.1 200"));
  EXPECT_FALSE(echo.serving([&] {
    idle.front().send("GET / HTTP/1.1\r\n\r\n");
    return idle.front().read("200").starts_with("HTTP");
  }));
  EXPECT_TRUE(echo.peers.at(0)->open());
}

TEST(Origins, AllowNoneTheServersOwnAndThoseListed) {
  const server::Origins origins{{"https://Game.example:443/", "http://localhost:5173"}, false};
  EXPECT_TRUE(origins.allow("", "a.example"));
  EXPECT_TRUE(origins.allow("https://a.example", "a.example"));
  EXPECT_TRUE(origins.allow("http://a.example:7477", "A.example:7477"));
  EXPECT_TRUE(origins.allow("https://game.example", "a.example"));
  EXPECT_TRUE(origins.allow("http://localhost:5173", "a.example"));
  for (const char* other :
       {"http://game.example", "https://game.example.org", "http://a.example:81", "null"}) {
    EXPECT_FALSE(origins.allow(other, "a.example")) << other;
  }
  EXPECT_TRUE((server::Origins{{"*"}, true}.allow("https://any.example", "a.example")));
}

TEST(Origins, OfAServerOnLoopbackAreOnlyLoopbackNames) {
  const server::Origins origins{{}, true};
  for (const std::string own : {"localhost:1", "127.0.0.1:1", "[::1]:1", "[::1]", "game.localhost"}) {
    EXPECT_TRUE(origins.allow("http://" + own, own)) << own;
  }
  for (const std::string other : {"a.example:1", "127.0.0.1.example:1", "localhost.example"}) {
    EXPECT_FALSE(origins.allow("http://" + other, other)) << other;
  }
}

TEST(Origins, ThatNoBrowserSendsAreRefusedAtTheStart) {
  for (const std::string origin :
       {"example.com", "https://example.com/game", "https://*.example.com", "wss://a"}) {
    EXPECT_THAT([&] { server::Origins({origin}, false); }, ThrowsMessage<Error>(HasSubstr(origin)));
  }
}

TEST(Origins, ARefusedPageIsToldTheFlag) {
  Echo echo;
  EXPECT_THAT(ask(echo, upgrade_request("Host: localhost\r\nOrigin: https://a.example\r\n") + frame("hello")),
              AllOf(StartsWith("HTTP/1.1 101"), HasSubstr("\x02\x07"),
                    HasSubstr("--origin https://a.example"), Not(HasSubstr("hello"))));
  EXPECT_EQ(echo.listener.refused(), 1);
  EXPECT_THAT(ask(echo, upgrade_request("Host: localhost\r\nOrigin: http://localhost\r\n") + frame("hello")),
              HasSubstr("\x82\x05hello"));
}

}  // namespace
}  // namespace orrery::test::edge
