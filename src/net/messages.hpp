#pragma once

#include <string>
#include <string_view>
#include <vector>

#include <orrery/net/protocol.hpp>

/// The messages between a server and a client, but for updates.

namespace orrery::protocol {

inline constexpr std::size_t max_server_message_bytes = std::size_t{256} << 20U;

/// The first byte of a message.
enum class Message : std::uint8_t { hello = 1, goodbye, welcome, baseline, delta, input, leave, rooms };

/// Throws `Code::bad_data` for an empty message or an unknown first byte.
Message kind_of(ByteView message);

struct Hello {
  Join join;
  /// From another node, which has chosen this one.
  bool is_passed_on = false;
  bool may_make_room = false;                 ///< With that.
  std::uint64_t version = protocol::version;  ///< When it is another, the rest is not read.
};

/// What tells an input from one of its name that another version of the game took.
inline std::uint32_t shape_tag(const Type& type) { return static_cast<std::uint32_t>(type.shape); }

struct Welcome {
  Seating seating;
  Schema schema;
};

/// It points into the message.
struct Input {
  std::uint64_t number = 0;
  std::uint64_t seen_tick = 0;
  std::string_view type;
  std::uint32_t shape = 0;
  ByteView value;
};

/// Whether the client should connect again by itself.
bool is_passing(Reason reason);

/// The server's last message. It has the same form in every version.
struct Goodbye {
  Disconnected error() const { return {reason, text}; }

  Reason reason = Reason::stopping;
  std::string text;
};

Bytes encode(const Hello& hello);
Bytes encode(const Welcome& welcome);
Bytes encode(const Input& input);
Bytes encode(const Goodbye& goodbye);
Bytes encode(const std::vector<RoomListing>& rooms);
Bytes encode_leave(std::uint64_t last_input);

/// These throw `Code::bad_data` for a message of another kind, a cut one and one with bytes left over.
Hello decode_hello(ByteView message);
Welcome decode_welcome(ByteView message);
/// The start of a welcome, which declares no types.
Seating decode_seating(ByteView message);
Input decode_input(ByteView message);
std::uint64_t decode_leave(ByteView message);
Goodbye decode_goodbye(ByteView message);
std::vector<RoomListing> decode_rooms(ByteView message);

}  // namespace orrery::protocol
