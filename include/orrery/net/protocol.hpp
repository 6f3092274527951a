#pragma once

/// The messages that open and end a connection. docs/serving.md gives the bytes of every message.

#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

#include <orrery/core/bytes.hpp>
#include <orrery/core/type.hpp>

namespace orrery::protocol {

inline constexpr std::uint64_t version = 1;
inline constexpr std::size_t max_client_message_bytes = 4096;
inline constexpr std::size_t max_server_message_bytes = std::size_t{256} << 20U;

/// The first byte of a message.
enum class Message : std::uint8_t { hello = 1, goodbye, welcome, baseline, delta };

/// Throws `Code::bad_data` for an empty message or an unknown first byte.
Message kind_of(ByteView message);

/// The client's first message.
struct Hello {
  std::uint64_t version = protocol::version;
  std::string world;  ///< Not read when the version is another.
};

/// The server's answer. Updates name a component by its place in this list.
struct Welcome {
  double tick_rate = 0;
  std::vector<const Type*> components;
};

/// Why a server ends a connection.
enum class Reason : std::uint8_t {
  stopping = 1,
  wrong_version,
  bad_message,
  unknown_world,
  world_failed,
  full
};

/// The server's last message. It has the same form in every version.
struct Goodbye {
  Reason reason = Reason::stopping;
  std::string text;
};

Bytes encode(const Hello& hello);
Bytes encode(const Welcome& welcome);
Bytes encode(const Goodbye& goodbye);

/// These throw `Code::bad_data` for a message of another kind, a cut one and one with bytes left over.
Hello decode_hello(ByteView message);
Welcome decode_welcome(ByteView message);
Goodbye decode_goodbye(ByteView message);

}  // namespace orrery::protocol
