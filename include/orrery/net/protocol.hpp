#pragma once

/// What a server and a client tell each other. docs/protocol.md gives the bytes.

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

/// For a transport of your own, which must get a `Feed`'s schema to each `Mirror`.
Bytes encode(const Schema& schema);
/// Throws `Code::bad_data`.
Schema decode_schema(ByteView bytes);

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

}  // namespace protocol

/// The server ended the connection, and said why.
class Disconnected : public Error {
 public:
  Disconnected(protocol::Reason reason, const std::string& message)
      : Error(Code::unavailable, message), reason_(reason) {}
  protocol::Reason reason() const noexcept { return reason_; }

 private:
  protocol::Reason reason_;
};
}  // namespace orrery
