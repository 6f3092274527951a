#pragma once

#include <chrono>
#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include <orrery/core/migrate.hpp>
#include <orrery/host/settings.hpp>
#include <orrery/net/address.hpp>

namespace orrery {

/// PEM files.
struct TlsOptions {
  std::filesystem::path certificate;  ///< With its chain.
  std::filesystem::path key;
};

/// A token is taken only with this algorithm, issuer and audience, a subject, and an expiry that has not
/// come.
struct JwtOptions {
  std::string algorithm = "HS256";
  std::string key = {};  ///< The secret itself, or a public key as PEM.
  std::string issuer = {};
  std::string audience = {};
};

struct ServerLimits {
  std::size_t connections = 10'000;    ///< WebSockets. A few more sockets are kept for requests.
  std::size_t rooms = 1000;            ///< Loaded on this node. Past it, clients make and load no more.
  std::size_t message_bytes = 16'384;  ///< From a client, and of the body of a request.
  std::uint32_t input_rate = 120;      ///< A second, from one player.
  std::uint32_t input_window = 64;     ///< Inputs of one player that are sent and not yet applied.
  /// Once this much waits for a client it gets no more deltas, and a new baseline when it has caught up.
  std::size_t queued_bytes = std::size_t{1} << 20U;
  /// From connecting to the hello, or to the end of a request.
  std::chrono::milliseconds handshake = std::chrono::seconds{10};
};

struct ServerOptions {
  /// An IP address or "localhost". Port 0 takes any free port.
  Address listen = {};
  /// Where other nodes reach this one. The default is `listen`, with this machine's name for "any address".
  std::optional<Address> advertise = {};
  std::optional<TlsOptions> tls = {};
  /// Pages that may connect, beside the server's own: "https://example.com", or "*" for all.
  std::vector<std::string> origins = {};
  std::optional<JwtOptions> jwt = {};
  bool guests = true;
  /// Empty switches the admin's routes off.
  std::string admin_token = {};
  ServerLimits limits = {};

  std::string title = {};  ///< For the pages.
  /// Its files are served, and its index.html takes the place of the page that plays any game.
  std::filesystem::path public_folder = {};

  /// For the rooms that clients make. Each has a seed of its own, and these go over its kind's parameters.
  std::vector<Parameter> parameters = {};
  WorldSettings settings = {};
  /// For profiles that another version of the game saved.
  DataLoss loss = DataLoss::refuse;

  /// Gets each line of the log, which is one JSON object. The default writes to standard error.
  std::function<void(std::string_view line)> log = {};
};

}  // namespace orrery
