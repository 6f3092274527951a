#include <gmock/gmock.h>

#include "cli/arguments.hpp"
#include "cli/program.hpp"

namespace orrery::test {
namespace {

using namespace std::chrono_literals;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::Not;
using ServeFlags = ProgramTest;

const std::string serve = "orrery serve rocket.glb --set count=1 --listen 127.0.0.1:0 --for 0.01";
const std::string claims = " --jwt-issuer me --jwt-audience game";

cli::Arguments parse(const std::vector<std::string>& flags) {
  std::vector<const char*> words{"orrery", "serve", "game"};
  for (const std::string& flag : flags) words.push_back(flag.c_str());
  return cli::parse_arguments("orrery", true, static_cast<int>(words.size()), words.data()).value();
}

TEST_F(ServeFlags, ReachTheServersOptions) {
  const cli::Arguments arguments = parse(
      {"--advertise=node:1", "--origin=https://a", "--origin=https://b", "--tls-cert=c", "--tls-key=k",
       "--store=a.db", "--takeover=2m", "--max-connections=5", "--max-rooms=6", "--max-message-bytes=700",
       "--max-input-rate=8", "--handshake-time=0.25s", "--public", folder.path()});
  const ServerOptions& server = arguments.server;
  EXPECT_EQ(server.advertise, (Address{"node", 1}));
  EXPECT_THAT(server.origins, ElementsAre("https://a", "https://b"));
  EXPECT_EQ(server.tls.value().certificate, "c");
  EXPECT_EQ(server.tls.value().key, "k");
  EXPECT_EQ(server.public_folder, folder.path());
  EXPECT_EQ(arguments.takeover, 2min);
  EXPECT_THAT(server.limits, testing::FieldsAre(5, 6, 700, 8, testing::_, testing::_, 250ms));
}

TEST_F(ServeFlags, ReadASecretAsPeopleSaveIt) {
  for (const std::string saved : {"s3cret", "s3cret\n", "s3cret\r\n", "\xef\xbb\xbfs3cret\r\n\r\n"}) {
    write_file(folder / "secret", saved);
    const ServerOptions server =
        parse({"--admin-token-file", folder / "secret", "--jwt-key-file", folder / "secret", "--no-guests",
               "--jwt-algorithm=HS512", "--jwt-issuer=me", "--jwt-audience=game"})
            .server;
    EXPECT_EQ(server.admin_token, "s3cret");
    EXPECT_THAT(server.jwt.value(), testing::FieldsAre("HS512", "s3cret", "me", "game"));
    EXPECT_FALSE(server.guests);
  }
}

TEST_F(ServeFlags, TakeSecretsAndTheStoreFromTheEnvironment) {
  EXPECT_EQ(run(serve + claims, {{"ORRERY_STORE=a.db", "ORRERY_JWT_KEY=" + std::string(32, 'k')}}).status, 0);
  EXPECT_TRUE(std::filesystem::exists(folder / "a.db"));
  expect_refusal(serve + claims, 2, {"too short"}, {{"ORRERY_JWT_KEY=short"}});
  expect_refusal(serve, 1, {"admin's token", "no space"}, {{"ORRERY_ADMIN_TOKEN=two words"}});
}

TEST_F(ServeFlags, AreRefusedWithTheRemedy) {
  write_file(folder / "key", std::string(32, 'k'));
  write_file(folder / "empty", "\n");
  write_file(folder / "wide", "\xff\xfek");
  expect_refusal(serve + " --tls-cert a.pem", 2, {"--tls-key"});
  expect_refusal(serve + " --no-guests", 2, {"--jwt-key-file", "ORRERY_JWT_KEY"});
  expect_refusal(serve + " --jwt-key-file key", 2, {"--jwt-issuer", "--jwt-audience"});
  expect_refusal(serve + " --jwt-key-file key --jwt-algorithm none" + claims, 2, {"'none' is not allowed"});
  expect_refusal(serve + " --origin example.com", 2, {"https://example.com"});
  expect_refusal(serve + " --takeover 5s", 2, {"--store"});
  expect_refusal(serve + " --handshake-time 5", 2, {"--handshake-time", "30s"});
  expect_refusal(serve + " --max-connections 0", 2, {"--max-connections"});
  expect_refusal(serve + " --public key", 1, {"'key'", "no folder"});
  expect_refusal(serve + " --admin-token-file empty", 1, {"'empty'", "is empty"});
  expect_refusal(serve + " --admin-token-file wide", 1, {"UTF-16"});
  expect_refusal(serve + " --admin-token-file /dev/zero", 1, {"64 KiB"});
  expect_refusal(serve + " --admin-token-file .", 1, {"--admin-token-file", "Is a directory"});
  expect_refusal(serve + " --tls-cert key --tls-key absent.key --store a.db", 1, {"absent.key"});
}

TEST_F(ServeFlags, DoNotRepeatASecretThatWasGivenInPlaceOfItsFile) {
  const Outcome outcome = run(serve + " --admin-token-file hunter2");
  EXPECT_EQ(outcome.status, 1);
  EXPECT_THAT(outcome.err, HasSubstr("Name a file that holds the secret"));
  EXPECT_THAT(outcome.err, Not(HasSubstr("hunter2")));
}

}  // namespace
}  // namespace orrery::test
