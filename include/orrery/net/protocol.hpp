#pragma once

/// The messages between a server and a client, but for updates. docs/protocol.md gives the bytes of all.

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include <orrery/core/world.hpp>

namespace orrery {

/// What a client asks of a server.
struct Join {
  enum class Want : std::uint8_t {
    list,
    any,  ///< A room of this kind, with these options and with space, or else a new one.
    named,
    new_room,
    resume,
  };

  Want want = Want::any;
  std::string room = {};  ///< A new room may go without a name.
  std::string kind = {};  ///< The default is the game's first.
  std::vector<Parameter> options = {};
  std::string name = {};  ///< The player's, for people.
  /// A JWT, a guest's key, or empty for a new guest. To resume, the session.
  std::string token = {};
  bool spectates = false;
  bool is_private = false;  ///< Of a new room.
};

struct RoomListing {
  std::string name;
  std::string kind;
  std::uint32_t players = 0;
  std::uint32_t capacity = 0;
  bool is_locked = false;
  std::vector<Parameter> options = {};
};

/// A client's place in a room. For a spectator, only the first two are set.
struct Seating {
  std::string room;
  std::string kind = {};
  std::string player = {};     ///< The id.
  std::string session = {};    ///< What resumes it. It is a secret.
  std::string guest_key = {};  ///< For a new guest: the token that gives the same id again.
  Entity entity = {};          ///< The server's id.
  std::uint64_t last_input = 0;
  std::uint32_t input_window = 0;
  std::uint32_t input_rate = 0;
};

/// The numbers of a player's inputs.
struct InputProgress {
  friend bool operator==(const InputProgress&, const InputProgress&) = default;

  std::uint64_t applied = 0;
  std::uint64_t durable = 0;  ///< These survive a crash of the server.
};

namespace protocol {

inline constexpr std::uint64_t version = 1;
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

struct SentType {
  const Type* type;
  std::vector<double> precisions = {};  ///< Of each of its floats in turn. 0 is exact.
};

/// Updates name a type by its place in one of these lists.
struct Schema {
  double tick_rate = 0;
  std::vector<SentType> components = {};
  std::vector<SentType> resources = {};
  std::vector<const Type*> events = {};
  std::vector<const Type*> inputs = {};
  std::vector<std::uint32_t> input_shapes = {};  ///< For each of those.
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

/// Why a server ends a connection.
enum class Reason : std::uint8_t {
  stopping = 1,
  wrong_version,
  bad_message,
  unknown_room,
  room_failed,
  full,
  unauthorised,
  expired,
  replaced,
  removed,
  too_fast,
  too_slow,
  unavailable,
  refused,
  left,
  elsewhere,
};

/// "too_fast"
std::string_view to_string(Reason reason);
/// Whether the client should connect again by itself.
bool is_passing(Reason reason);

/// The server's last message. It has the same form in every version.
struct Goodbye {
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

}  // namespace protocol
}  // namespace orrery
