#include <orrery/net/protocol.hpp>

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <orrery/core/error.hpp>
#include <orrery/net/address.hpp>

#include "net/messages.hpp"

namespace orrery {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::ThrowsMessage;

Bytes bytes(std::initializer_list<int> values) {
  Bytes result;
  for (const int value : values) result.push_back(static_cast<std::byte>(value));
  return result;
}

TEST(Protocol, HelloAndGoodbyeHaveTheDocumentedBytes) {
  const Bytes hello = bytes({1, 1, 2, 1, 2, 'w', '0', 1, 'k', 1, 1, 'a', 1, '7', 1, 'N', 1, 'T'});
  EXPECT_EQ(encode(protocol::Hello{{Join::Want::named, "w0", "k", {{"a", "7"}}, "N", "T", true}}), hello);
  EXPECT_EQ(encode(protocol::decode_hello(hello)), hello);

  const Bytes goodbye = bytes({2, 6, 2, 'n', 'o'});
  EXPECT_EQ(encode(protocol::Goodbye{protocol::Reason::full, "no"}), goodbye);
  EXPECT_EQ(protocol::decode_goodbye(goodbye).reason, protocol::Reason::full);
}

TEST(Protocol, AHelloOfAnotherVersionIsReadNoFurther) {
  EXPECT_EQ(protocol::decode_hello(bytes({1, 9, 255, 255})).version, 9U);
}

TEST(Protocol, RefusesEmptyUnknownCutAndOverlongMessages) {
  for (const Bytes& message : {bytes({}), bytes({99}), bytes({2, 1, 0}), bytes({1}),
                               bytes({1, 1, 2, 0, 2, 'w'}), bytes({1, 1, 1, 0, 0, 0, 0, 0, 0, 0}),
                               bytes({1, 1, 5, 0, 0, 0, 0, 0, 0}), bytes({1, 1, 1, 16, 0, 0, 0, 0, 0})}) {
    EXPECT_THROW(protocol::decode_hello(message), Error) << message.size() << " bytes";
  }
}

TEST(Address, ReadsWhatPeopleTypeAndWhatItPrints) {
  EXPECT_EQ(parse_address("localhost:80"), (Address{"localhost", 80}));
  EXPECT_EQ(parse_address("ws://127.0.0.1:0/"), (Address{"127.0.0.1", 0}));
  EXPECT_EQ(parse_address("[::1]:65535"), (Address{"::1", 65535}));
  EXPECT_EQ(to_string(Address{"::1", 7}), "[::1]:7");
  EXPECT_EQ(parse_address(to_string(Address{})), Address{});
}

TEST(Address, SaysWhatIsWrongWithOne) {
  const std::pair<const char*, const char*> cases[] = {
      {"7477", "no port"},       {"[::1]", "no port"},           {":80", "no host"},
      {"a:65536", "0 to 65535"}, {"a:-1", "0 to 65535"},         {"a:", "0 to 65535"},
      {"a:80x", "0 to 65535"},   {"::1:80", "outside brackets"}, {"ftp://a:80", "scheme"}};
  for (const auto& [text, cause] : cases) {
    EXPECT_THAT([&] { parse_address(text); },
                ThrowsMessage<Error>(AllOf(HasSubstr(text), HasSubstr(cause), HasSubstr("HOST:PORT"))));
  }
}

}  // namespace
}  // namespace orrery
