#include <ctime>

#include <gmock/gmock.h>
#include <gtest/gtest.h>
#define JWT_DISABLE_PICOJSON
#include <jwt-cpp/traits/nlohmann-json/defaults.h>

#include <orrery/core/error.hpp>

#include "certificates.hpp"
#include "server/edge/identity.hpp"
#include "server/edge/log.hpp"
#include "support/files.hpp"

namespace orrery::server {
namespace {

using nlohmann::json;
using testing::AllOf;
using testing::HasSubstr;
using testing::MatchesRegex;
using testing::Not;
using testing::ThrowsMessage;

const std::string secret(64, 's');

ServerOptions with_jwt(const std::string& algorithm = "HS256", const std::string& key = secret) {
  return {.jwt = JwtOptions{algorithm, key, "issuer", "game"}};
}

/// A good token, but for `changes`, where null takes a claim away.
template <class Algorithm = jwt::algorithm::hs256>
std::string token(const json& changes = json::object(), const Algorithm& algorithm = Algorithm{secret}) {
  json claims{{"iss", "issuer"}, {"aud", "game"}, {"sub", "ada"}, {"exp", std::time(nullptr) + 3600}};
  claims.merge_patch(changes);
  auto builder = jwt::create();
  for (const auto& [name, value] : claims.items()) builder.set_payload_claim(name, value);
  return builder.sign(algorithm);
}

TEST(Identities, GiveAGuestTheSameIdForTheSameKey) {
  const Identities identities{{}};
  const Identity guest = identities.identify("");
  EXPECT_THAT(guest.id, MatchesRegex("guest-[0-9a-f]{24}"));
  EXPECT_NE(identities.identify("").id, guest.id);
  EXPECT_EQ(Identities{{}}.identify(guest.guest_key).id, guest.id);
  EXPECT_EQ(identities.identify(guest.guest_key).guest_key, "");
  EXPECT_THAT([&] { identities.identify(guest.id); }, ThrowsMessage<Error>(HasSubstr("neither")));
  EXPECT_THAT([&] { identities.identify(token()); }, ThrowsMessage<Error>(HasSubstr("no JWTs")));

  ServerOptions closed = with_jwt();
  closed.guests = false;
  for (const std::string& key : {std::string{}, guest.guest_key}) {
    EXPECT_THAT([&] { Identities{closed}.identify(key); }, ThrowsMessage<Error>(HasSubstr("no guests")));
  }
}

TEST(Identities, TakeAGoodJwt) {
  const Identities identities{with_jwt()};
  const Identity ada = identities.identify(token({{"name", "Ada"}, {"aud", {"other", "game"}}}));
  EXPECT_EQ(ada.id, "user-ada");
  EXPECT_EQ(ada.name, "Ada");
  EXPECT_EQ(ada.guest_key, "");
  const std::string guest = identities.identify("").id;
  EXPECT_NE(identities.identify(token({{"sub", guest}})).id, guest);
}

TEST(Identities, SayWhatIsWrongWithAJwtWithoutQuotingIt) {
  const Identities identities{with_jwt()};
  const auto now = std::time(nullptr);
  const std::pair<std::string, const char*> cases[] = {
      {token({{"exp", now - 10}}), "expired"},
      {token({{"nbf", now + 3600}}), "not valid yet"},
      {token({{"exp", nullptr}}), "no expiry"},
      {token({{"exp", now * 1000}}), "seconds"},
      {token({{"exp", "never"}}), "well-formed"},
      {token({{"iss", "other"}}), "issuer"},
      {token({{"iss", nullptr}}), "issuer"},
      {token({{"aud", "other"}}), "audience"},
      {token({{"aud", nullptr}}), "audience"},
      {token({{"sub", nullptr}}), "subject"},
      {token({{"sub", "a\nb"}}), "subject"},
      {token({{"sub", "a\u0085"}}), "subject"},
      {token({{"sub", std::string(129, 'a')}}), "subject"},
      {token(json::object(), jwt::algorithm::hs256{"guess"}), "signature"},
      {token(json::object(), jwt::algorithm::hs512{secret}), "algorithm"},
      {token(json::object(), jwt::algorithm::none{}), "algorithm"},
      {token().substr(0, token().rfind('.') + 1), "signature"},
      {"not.a.jwt", "well-formed"}};
  for (const auto& [bad, reason] : cases) {
    EXPECT_THAT([&] { identities.identify(bad); },
                ThrowsMessage<Error>(AllOf(HasSubstr(reason), Not(HasSubstr(bad)))));
  }
}

TEST(Identities, CheckSignaturesOfEachFamilyOfPublicKey) {
  const test::TempDir folder;
  const auto check = [&]<class Algorithm>(const std::string& name, const std::string& recipe) {
    test::run_openssl(folder.path(), "genpkey -out private.pem -algorithm " + recipe);
    test::run_openssl(folder.path(), "pkey -in private.pem -pubout -out public.pem");
    const std::string key = test::read_file(folder / "public.pem");
    const Identities identities{with_jwt(name, key)};
    const Algorithm signer{"", test::read_file(folder / "private.pem")};
    const std::string good = token(json::object(), signer);
    const std::string other = token({{"sub", "eve"}}, signer);
    EXPECT_EQ(identities.identify(good).id, "user-ada") << name;
    EXPECT_THROW(identities.identify(other.substr(0, other.rfind('.')) + good.substr(good.rfind('.'))),
                 Error);
    EXPECT_THROW(identities.identify(token(json::object(), jwt::algorithm::hs256{key})), Error);
    EXPECT_THAT([&] { Identities{with_jwt("ES384", key)}; },
                ThrowsMessage<Error>(HasSubstr("does not suit")));
    EXPECT_THAT([&] { Identities{with_jwt("HS256", key)}; },
                ThrowsMessage<Error>(HasSubstr("--jwt-algorithm")));
  };
  check.operator()<jwt::algorithm::rs256>("RS256", "RSA");
  check.operator()<jwt::algorithm::ps384>("PS384", "RSA");
  check.operator()<jwt::algorithm::es256>("ES256", "EC -pkeyopt ec_paramgen_curve:P-256");
  check.operator()<jwt::algorithm::ed25519>("EdDSA", "ED25519");
  check.operator()<jwt::algorithm::ed448>("EdDSA", "ED448");
}

TEST(Identities, RefuseUnsafeOptions) {
  const std::pair<ServerOptions, const char*> cases[] = {
      {with_jwt("none"), "not allowed"},
      {with_jwt("HS256", "hunter2"), "at least 32 bytes"},
      {with_jwt("RS256", "hunter2"), "cannot be read"},
      {{.jwt = JwtOptions{"HS256", secret, "", "game"}}, "--jwt-issuer"},
      {{.jwt = JwtOptions{"HS256", secret, "issuer", ""}}, "--jwt-audience"},
      {{.guests = false}, "nobody could join"}};
  for (const auto& [options, reason] : cases) {
    EXPECT_THAT([&] { Identities{options}; },
                ThrowsMessage<Error>(AllOf(HasSubstr(reason), Not(HasSubstr("hunter2")))));
  }
}

TEST(Secrets, AreDigestedAndCompared) {
  EXPECT_EQ(digest_of("abc"), "ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad");
  EXPECT_THAT(random_text(16), MatchesRegex("[0-9a-f]{32}"));
  EXPECT_TRUE(same_secret("key", "key"));
  EXPECT_FALSE(same_secret("key", "key "));
}

TEST(Log, KeepsAnyBytesInOneHarmlessLine) {
  std::string line;
  const Log log{[&](std::string_view written) { line = written; }};
  const std::string name = "a\n\x1b[2J\x7f\u009b\u2028\"";
  log.write(Level::warning, "joined",
            {{"name", name + "\xff"}, {"n", -3}, {"size", 4U}, {"t", 0.5}, {"ok", true}});
  EXPECT_TRUE(std::ranges::all_of(line, [](char letter) { return letter >= ' ' && letter <= '~'; })) << line;
  json read = json::parse(line);
  EXPECT_THAT(read["time"].get<std::string>(), MatchesRegex("[-0-9]{10}T[:0-9]{8}\\.[0-9]{3}Z"));
  read.erase("time");
  EXPECT_EQ(read, (json{{"level", "warning"},
                        {"event", "joined"},
                        {"name", name + "\ufffd"},
                        {"n", -3},
                        {"size", 4},
                        {"t", 0.5},
                        {"ok", true}}));
}

}  // namespace
}  // namespace orrery::server
