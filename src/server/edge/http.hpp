#pragma once

/// The bytes of HTTP/1.1 requests and responses.

#include <cstddef>
#include <memory>
#include <optional>
#include <string>

#include "server/edge/listener.hpp"

namespace orrery::server {

/// A whole request, or one that cannot go on.
struct Asked {
  Request request = {};
  std::optional<Page> refusal = {};
  bool head_only = false;
  bool keep_alive = false;
  std::string web_socket_key = {};  ///< Only if it asks for a WebSocket.
  std::string origin = {};
  std::string host = {};
};

/// Reads one request.
class RequestReader {
 public:
  explicit RequestReader(std::size_t max_body_bytes);
  ~RequestReader();

  /// Moves `input` past what it has used. The rest must be given again, with what comes after it.
  std::optional<Asked> read(ByteView& input);

 private:
  struct Parser;
  std::unique_ptr<Parser> parser_;
  std::size_t max_body_bytes_;
};

/// All of a response but its body.
std::string head_of(const Page& page, bool keep_alive);

}  // namespace orrery::server
