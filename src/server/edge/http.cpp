#include "server/edge/http.hpp"

#include <algorithm>
#include <charconv>
#include <format>
#include <ranges>

#include <boost/beast/http/parser.hpp>
#include <boost/beast/http/string_body.hpp>
#include <boost/beast/websocket/rfc6455.hpp>

namespace orrery::server {
namespace {

namespace beast = boost::beast;
namespace http = beast::http;
using Message = http::request<http::string_body>;

constexpr std::uint32_t max_header_bytes = 16U << 10U;

Asked refused(unsigned status, const std::string& why) { return {.refusal = Page{status, why + "\n"}}; }

/// Empty for a broken escape, or one of the zero byte.
std::optional<std::string> unescaped(std::string_view text, char plus) {
  std::string plain;
  for (std::size_t i = 0; i < text.size(); ++i) {
    if (text[i] != '%') {
      plain += text[i] == '+' ? plus : text[i];
      continue;
    }
    if (text.size() - i < 3) return std::nullopt;
    unsigned char byte = 0;
    const char* const end = text.data() + i + 3;
    if (std::from_chars(end - 2, end, byte, 16).ptr != end || byte == 0) return std::nullopt;
    plain += static_cast<char>(byte);
    i += 2;
  }
  return plain;
}

bool read_target(std::string_view target, Request& request) {
  const std::size_t mark = target.find('?');
  const auto path = unescaped(target.substr(0, mark), '+');
  if (!path || !target.starts_with('/')) return false;
  request.path = *path;
  if (mark == std::string_view::npos) return true;
  for (const auto part : std::views::split(target.substr(mark + 1), '&')) {
    const std::string_view pair{part.begin(), part.end()};
    if (pair.empty()) continue;
    const std::size_t equals = pair.find('=');
    const auto name = unescaped(pair.substr(0, equals), ' ');
    const auto value = unescaped(equals == std::string_view::npos ? "" : pair.substr(equals + 1), ' ');
    if (!name || !value) return false;
    request.query[*name] = *value;
  }
  return true;
}

std::string bearer_of(std::string_view authorization) {
  constexpr std::string_view scheme = "Bearer ";
  if (!beast::iequals(authorization.substr(0, scheme.size()), scheme)) return {};
  return std::string{authorization.substr(
      std::min(authorization.find_first_not_of(' ', scheme.size()), authorization.size()))};
}

Asked understand(Message& message) {
  const http::verb method = message.method();
  if (method != http::verb::get && method != http::verb::head && method != http::verb::post) {
    Asked asked = refused(405, "Use GET, HEAD or POST.");
    asked.refusal->headers = {{"Allow", "GET, HEAD, POST"}};
    return asked;
  }
  Asked asked{.head_only = method == http::verb::head,
              .keep_alive = message.keep_alive() && message.version() >= 11,
              .origin = message[http::field::origin],
              .host = message[http::field::host]};
  if (!read_target(message.target(), asked.request)) {
    return refused(400, "The address is malformed: it must start with a slash, and a % needs two digits.");
  }
  asked.request.method = method == http::verb::post ? "POST" : "GET";
  asked.request.bearer = bearer_of(message[http::field::authorization]);
  asked.request.body = std::move(message.body());
  if (!beast::websocket::is_upgrade(message)) return asked;

  if (asked.request.path != "/") return refused(404, "The WebSocket is at the path /.");
  asked.web_socket_key = message[http::field::sec_websocket_key];
  if (message[http::field::sec_websocket_version] == "13" && asked.web_socket_key.size() == 24) return asked;
  asked = refused(426, "Ask for WebSocket version 13, with a key.");
  asked.refusal->headers = {{"Sec-WebSocket-Version", "13"}};
  return asked;
}

}  // namespace

struct RequestReader::Parser : http::request_parser<http::string_body> {};

RequestReader::RequestReader(std::size_t max_body_bytes)
    : parser_(std::make_unique<Parser>()), max_body_bytes_(max_body_bytes) {
  parser_->header_limit(max_header_bytes);
  parser_->body_limit(max_body_bytes);
  parser_->eager(true);
}

RequestReader::~RequestReader() = default;

std::optional<Asked> RequestReader::read(ByteView& input) {
  if (input.empty()) return std::nullopt;
  beast::error_code error;
  input = input.subspan(parser_->put(boost::asio::const_buffer{input.data(), input.size()}, error));
  if (parser_->is_done() && !error) return understand(parser_->get());
  // Beast puts no limit on the line before a chunk.
  if (error == http::error::header_limit ||
      (error == http::error::need_more && input.size() > max_header_bytes)) {
    return refused(431, std::format("The headers are over the limit of {} bytes.", max_header_bytes));
  }
  if (error == http::error::body_limit) {
    return refused(413, std::format("The body is over the limit of {} bytes.", max_body_bytes_));
  }
  if (!error || error == http::error::need_more) return std::nullopt;
  return refused(400, "This is not an HTTP request: " + error.message() + ".");
}

std::string head_of(const Page& page, bool keep_alive) {
  std::string head = std::format("HTTP/1.1 {} {}\r\n", page.status,
                                 std::string_view{http::obsolete_reason(http::int_to_status(page.status))});
  const auto add = [&head](std::string_view name, std::string_view value) {
    std::string line = std::format("{}: {}", name, value);
    std::ranges::replace_if(line, [](unsigned char letter) { return letter < ' '; }, ' ');
    head += line + "\r\n";
  };
  add("Content-Type", page.content_type);
  if (page.status != 204 && page.status != 304) add("Content-Length", std::to_string(page.body.size()));
  add("X-Content-Type-Options", "nosniff");
  if (!keep_alive) add("Connection", "close");
  for (const auto& [name, value] : page.headers) add(name, value);
  return head + "\r\n";
}

}  // namespace orrery::server
