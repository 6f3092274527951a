#include "cli/serve_arguments.hpp"

#include <algorithm>
#include <cerrno>
#include <cstdlib>
#include <format>
#include <fstream>

namespace orrery::cli {
namespace {

constexpr std::uint64_t max_connections = 1'000'000;
constexpr std::uint64_t max_rooms = 1'000'000;
/// A hello must fit.
constexpr std::uint64_t least_message_bytes = 256;
constexpr std::uint64_t max_message_bytes = 16 << 20;
constexpr std::size_t max_secret_bytes = 64 << 10;

/// Its value is read in `finish_serve_options`.
CLI::Option* add_path(CLI::App& app, const std::string& name, const std::string& placeholder,
                      const std::string& help) {
  return add_text(app, name, placeholder, help, [name](const std::string& text) {
    if (text.empty() || text.starts_with("--"))
      throw UsageError{name + " takes the name of a file or folder"};
  });
}

std::optional<std::string> flag(const CLI::App& app, const std::string& name) {
  return app.count(name) > 0 ? std::optional{app[name]->as<std::string>()} : std::nullopt;
}

/// An empty one counts as none.
std::optional<std::string> variable(const char* name) {
  const char* const value = std::getenv(name);
  return value != nullptr && *value != '\0' ? std::optional<std::string>{value} : std::nullopt;
}

std::string read_secret_file(const std::string& name, const std::string& path) {
  std::ifstream file{path, std::ios::binary};
  std::string text(max_secret_bytes + 1, '\0');
  file.read(text.data(), static_cast<std::streamsize>(text.size()));
  if (!file && !file.eof()) {
    // The path is not shown, since it may be the secret, given here by mistake.
    throw Error{Code::io,
                std::format("cannot read the file that {} names: {}. Name a file that holds the secret", name,
                            std::generic_category().message(errno))};
  }
  text.resize(static_cast<std::size_t>(file.gcount()));
  return text;
}

/// From the flag's file, or else from the variable.
std::optional<std::string> secret(const CLI::App& app, const std::string& name, const char* variable_name) {
  const std::optional<std::string> path = flag(app, name);
  std::optional<std::string> text = path ? read_secret_file(name, *path) : variable(variable_name);
  if (!text) return std::nullopt;
  const auto refuse = [&](const std::string& why) {
    return Error{Code::bad_data,
                 (path ? std::format("the file '{}' of {}", *path, name) : variable_name) + " " + why};
  };
  if (text->size() > max_secret_bytes) throw refuse("is over 64 KiB. It must hold the secret alone");
  if (text->starts_with("\xff\xfe") || text->starts_with("\xfe\xff"))
    throw refuse("is UTF-16. Save it as UTF-8");
  if (text->starts_with("\xef\xbb\xbf")) text->erase(0, 3);
  text->erase(text->find_last_not_of("\r\n") + 1);
  if (text->empty()) throw refuse("is empty. Make a secret with `openssl rand -hex 32`");
  return text;
}

void read_jwt(const CLI::App& app, ServerOptions& server) {
  const std::optional<std::string> key = secret(app, "--jwt-key-file", "ORRERY_JWT_KEY");
  if (!key) {
    for (const std::string name : {"--jwt-algorithm", "--jwt-issuer", "--jwt-audience", "--no-guests"}) {
      if (app.count(name) > 0)
        throw UsageError{name + " needs a key. Add --jwt-key-file FILE, or set ORRERY_JWT_KEY"};
    }
    return;
  }
  server.jwt = {flag(app, "--jwt-algorithm").value_or(JwtOptions{}.algorithm), *key,
                flag(app, "--jwt-issuer").value_or(""), flag(app, "--jwt-audience").value_or("")};
  if (server.jwt->issuer.empty() || server.jwt->audience.empty()) {
    throw UsageError{"a JWT key needs --jwt-issuer and --jwt-audience, which each token must name"};
  }
}

void add_limits(CLI::App& app, ServerLimits& limits) {
  const auto with_default = [](std::string_view help, auto value) {
    return std::format("{} (default {})", help, value);
  };
  add_count(app, "--max-connections", "N", limits.connections, 1, max_connections,
            with_default("WebSockets at once", limits.connections));
  add_count(app, "--max-rooms", "N", limits.rooms, 1, max_rooms,
            with_default("Rooms loaded on this node", limits.rooms));
  add_count(app, "--max-message-bytes", "N", limits.message_bytes, least_message_bytes, max_message_bytes,
            with_default("Of a client's message, and of a request's body", limits.message_bytes));
  add_count(app, "--max-input-rate", "N", limits.input_rate, 1, max_input_rate,
            with_default("Inputs a second from one player", limits.input_rate));
  add_text(app, "--handshake-time", "TIME",
           with_default("From connecting to the hello, or to a request's end", Seconds{limits.handshake}),
           [&limits](const std::string& text) {
             limits.handshake =
                 std::chrono::ceil<std::chrono::milliseconds>(read_time("--handshake-time", text));
           });
}

}  // namespace

void add_serve_options(CLI::App& app, Arguments& arguments) {
  ServerOptions& server = arguments.server;
  const auto later = [](const std::string&) {};
  add_text(app, "--listen", "HOST:PORT", "Port 0 takes a free one (default " + to_string(Address{}) + ")",
           [&server](const std::string& text) {
             server.listen = as_usage("--listen: ", [&] { return parse_address(text); });
           });
  add_text(app, "--advertise", "HOST:PORT", "Where other nodes reach this one (default: where it listens)",
           [&server](const std::string& text) {
             server.advertise = as_usage("--advertise: ", [&] { return parse_address(text); });
           });
  add_time(app, "--takeover", arguments.takeover,
           std::format("How long a node may be silent before others take its rooms (default {})",
                       arguments.takeover));
  add_text(app, "--origin", "ORIGIN",
           "Lets in pages from https://example.com, say, or * for all; may be repeated",
           [&server](const std::string& text) { server.origins.push_back(text); })
      ->trigger_on_parse();
  add_path(app, "--public", "DIR", "Serves this folder's files; its index.html replaces the built-in page");
  CLI::Option* certificate = add_path(app, "--tls-cert", "FILE", "The certificate and its chain, as PEM");
  certificate->needs(add_path(app, "--tls-key", "FILE", "Its private key, as PEM")->needs(certificate));
  add_path(app, "--jwt-key-file", "FILE",
           "Holds the secret or public key that checks JWTs (default: $ORRERY_JWT_KEY)");
  add_text(app, "--jwt-algorithm", "NAME",
           "HS256 (the default), RS256, PS256, ES256, the same at 384 or 512, or EdDSA", later);
  add_text(app, "--jwt-issuer", "TEXT", "What a JWT's iss must be", later);
  add_text(app, "--jwt-audience", "TEXT", "What a JWT's aud must hold", later);
  app.add_flag_callback(
         "--no-guests", [&server] { server.guests = false; }, "Lets in only those with a JWT")
      ->disable_flag_override();
  add_path(app, "--admin-token-file", "FILE",
           "Holds the token that opens the admin's routes (default: $ORRERY_ADMIN_TOKEN)");
  add_limits(app, server.limits);
}

void finish_serve_options(const CLI::App& app, Arguments& arguments) {
  ServerOptions& server = arguments.server;
  if (!arguments.store) arguments.store = variable("ORRERY_STORE");
  if (!arguments.store && app.count("--takeover") > 0)
    throw UsageError{"--takeover does nothing alone. Add --store"};
  if (const auto certificate = flag(app, "--tls-cert")) server.tls = {*certificate, *flag(app, "--tls-key")};
  read_jwt(app, server);

  server.admin_token = secret(app, "--admin-token-file", "ORRERY_ADMIN_TOKEN").value_or("");
  if (std::ranges::any_of(server.admin_token,
                          [](unsigned char letter) { return letter <= ' ' || letter > '~'; })) {
    throw Error{
        Code::bad_data,
        "the admin's token must fit in a header: one line of printable ASCII, with no space. Make one with "
        "`openssl rand -hex 32`"};
  }

  server.public_folder = flag(app, "--public").value_or("");
  std::error_code absent;
  if (!server.public_folder.empty() && !std::filesystem::is_directory(server.public_folder, absent)) {
    throw Error{Code::not_found,
                std::format("--public names '{}', which is no folder. Name the one with the pages",
                            server.public_folder.string())};
  }
}

}  // namespace orrery::cli
