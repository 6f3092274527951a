#pragma once

#include <chrono>
#include <filesystem>
#include <memory>
#include <string>
#include <vector>

#include <orrery/core/value_view.hpp>
#include <orrery/net/address.hpp>
#include <orrery/net/mirror.hpp>

namespace orrery {

struct ClientOptions {
  /// The components, resources and events that this program has types for. See `Mirror`.
  std::vector<const Type*> types = {};
  /// More nodes of the same server, which are tried in turn.
  std::vector<Address> other_nodes = {};
  /// For joining, and for leaving.
  std::chrono::milliseconds timeout = std::chrono::seconds{15};
  /// How long it tries to resume after losing the connection. 0 never tries.
  std::chrono::milliseconds reconnect_for = std::chrono::seconds{30};
  /// With TLS, the certificates to trust in place of the system's.
  std::filesystem::path ca_file = {};
};

/// Plays in, or watches, one room at a time. It has no thread, and works only inside its calls. One thread at
/// a time may use it.
///
///     Client client{parse_address("127.0.0.1:7477"), {.name = "Ada"}};
///     client.send(Move{1, 0});
///     while (client.update(1s)) client.world().each([](const Transform& transform) { ... });
///
/// Its calls throw `Disconnected` with the server's reason, `Code::unavailable` when the server cannot be
/// reached in time, and `Code::bad_data` when the mirror differs from the server's view.
class Client {
 public:
  static constexpr std::size_t max_kept_inputs = 4096;

  /// Returns once the mirror holds the baseline.
  explicit Client(const Address& server, const Join& join = {}, const ClientOptions& options = {});
  Client(Client&&) noexcept;
  Client& operator=(Client&&) noexcept;
  /// Drops the connection, and leaves the seat to its grace period.
  ~Client();

  /// Applies the next update. False if none came in time; with no timeout it does not wait, unless it has to
  /// connect again. A server drops a client that has not called this for a minute.
  bool update(std::chrono::milliseconds timeout = {});
  /// Returns the input's number. It is kept until it is durable, and applies once whatever becomes of the
  /// connection. References in it are the mirror's ids. Throws for a type that the game does not take, and
  /// `Code::limit` if `max_kept_inputs` are not yet durable.
  std::uint64_t send(ValueView input);
  /// Ends the session once all inputs have applied, and waits until that is durable.
  void leave();

  /// These are good until the next `update`, which starts a new mirror after a move or a reconnection.
  const Mirror& mirror() const;
  const World& world() const { return mirror().world(); }
  const Seating& seating() const;
  const protocol::Schema& schema() const;

  /// The player's entity in the mirror, or null.
  Entity player() const { return mirror().local_id(seating().entity); }
  std::uint64_t tick() const { return mirror().tick(); }
  InputProgress progress() const;

  /// False while it tries to resume.
  bool is_connected() const;
  std::uint64_t reconnections() const;
  std::uint64_t received_bytes() const;

 private:
  class Parts;
  std::unique_ptr<Parts> parts_;
};

/// The rooms that are not private, fullest first, up to 1,000: of one kind or of all, and with these options.
std::vector<RoomListing> list_rooms(const Address& server, const std::string& kind = {},
                                    const std::vector<Parameter>& filters = {},
                                    const ClientOptions& options = {});

}  // namespace orrery
