#pragma once

#include <format>
#include <thread>

#include <nlohmann/json.hpp>

#include "cli/ledger.hpp"
#include "server/plain_socket.hpp"

namespace orrery::test {

/// Asks again and again, and throws after two minutes.
inline void await(const auto& holds) {
  const auto deadline = std::chrono::steady_clock::now() + std::chrono::minutes{2};
  for (; !holds(); std::this_thread::sleep_for(std::chrono::milliseconds{20})) {
    if (std::chrono::steady_clock::now() > deadline) throw std::runtime_error{"it did not happen"};
  }
}

/// Whether `found` has all that `wanted` has. Objects may have more members, and "number" and "text" stand
/// for any value of that kind.
inline bool has_all_of(const nlohmann::json& found, const nlohmann::json& wanted) {
  if (wanted == "number") return found.is_number();
  if (wanted == "text") return found.is_string();
  if (wanted.is_array()) return found.is_array() && std::ranges::equal(found, wanted, has_all_of);
  if (!wanted.is_object()) return found == wanted;
  for (const auto& [name, value] : wanted.items()) {
    if (!found.contains(name) || !has_all_of(found[name], value)) return false;
  }
  return found.is_object();
}

/// `orrery serve` on loopback, for the game.lua in a folder, with its admin.
struct Served {
  static constexpr const char* token = "the-token-of-the-tests-admin";

  Served(const std::filesystem::path& folder, const std::string& options)
      : process(folder, "orrery serve game.lua --listen 127.0.0.1:0 --for 300 " + options,
                {.environment = {std::string{"ORRERY_ADMIN_TOKEN="} + token}}),
        address(address_of(process)) {}

  /// The whole answer to a line such as "GET /status".
  std::string request(const std::string& line, bool as_admin = true, const std::string& body = {}) const {
    const std::string proof = as_admin ? std::format("Authorization: Bearer {}\r\n", token) : "";
    return ask(
        address.port,
        std::format("{} HTTP/1.1\r\nHost: localhost\r\nConnection: close\r\n{}Content-Length: {}\r\n\r\n{}",
                    line, proof, body.size(), body));
  }
  nlohmann::json get(const std::string& path, bool as_admin = true) const {
    const std::string answer = request("GET " + path, as_admin);
    return nlohmann::json::parse(answer.substr(answer.find("\r\n\r\n")));
  }
  void post(const std::string& path, const std::string& body = {}) const {
    const std::string answer = request("POST " + path, true, body);
    EXPECT_TRUE(answer.starts_with("HTTP/1.1 200")) << path << "\n" << answer;
  }
  Client join(const Join& wanted) const {
    return Client{address, wanted, {.timeout = std::chrono::minutes{2}}};
  }

  Process process;
  Address address;
};

}  // namespace orrery::test
