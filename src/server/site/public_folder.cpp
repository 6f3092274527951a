#include "server/site/public_folder.hpp"

#include <algorithm>
#include <format>
#include <fstream>
#include <map>

#include <orrery/core/error.hpp>

namespace orrery::server {
namespace {

namespace fs = std::filesystem;
using namespace std::string_view_literals;

constexpr std::string_view sqlite_heading = "SQLite format 3\0"sv;

/// Empty for a kind that is not served.
std::string_view content_type(const fs::path& file) {
  static const std::map<std::string, std::string_view> types{
      {".html", "text/html; charset=utf-8"},
      {".css", "text/css; charset=utf-8"},
      {".js", "text/javascript; charset=utf-8"},
      {".mjs", "text/javascript; charset=utf-8"},
      {".txt", "text/plain; charset=utf-8"},
      {".glsl", "text/plain; charset=utf-8"},
      {".wgsl", "text/plain; charset=utf-8"},
      {".json", "application/json"},
      {".map", "application/json"},
      {".webmanifest", "application/manifest+json"},
      {".wasm", "application/wasm"},
      {".bin", "application/octet-stream"},
      {".png", "image/png"},
      {".jpg", "image/jpeg"},
      {".jpeg", "image/jpeg"},
      {".gif", "image/gif"},
      {".webp", "image/webp"},
      {".avif", "image/avif"},
      {".svg", "image/svg+xml"},
      {".ico", "image/x-icon"},
      {".ktx2", "image/ktx2"},
      {".glb", "model/gltf-binary"},
      {".gltf", "model/gltf+json"},
      {".mp3", "audio/mpeg"},
      {".ogg", "audio/ogg"},
      {".wav", "audio/wav"},
      {".mp4", "video/mp4"},
      {".webm", "video/webm"},
      {".ttf", "font/ttf"},
      {".otf", "font/otf"},
      {".woff", "font/woff"},
      {".woff2", "font/woff2"},
  };
  std::string ending = file.extension().string();
  for (char& letter : ending) {
    if (letter >= 'A' && letter <= 'Z') letter = static_cast<char>(letter - 'A' + 'a');
  }
  const auto found = types.find(ending);
  return found == types.end() ? ""sv : found->second;
}

/// No part of it may start with a dot, which also rules out "..".
bool is_public(const fs::path& relative) {
  const auto is_hidden = [](const fs::path& part) { return part.native().starts_with('.'); };
  return relative.is_relative() && std::ranges::none_of(relative, is_hidden) &&
         !content_type(relative).empty();
}

/// Such a file must not even be opened: closing it would drop the locks that SQLite holds in this process.
bool is_open_store(const fs::path& file) {
  std::error_code ignored;
  return fs::exists(file.native() + "-lock", ignored) || fs::exists(file.native() + "-wal", ignored);
}

}  // namespace

PublicFolder::PublicFolder(const fs::path& folder) {
  std::error_code error;
  root_ = fs::canonical(folder, error);
  if (error || !fs::is_directory(root_, error)) {
    throw Error{Code::not_found,
                std::format("there is no public folder '{}'; name the folder that holds the game's own page",
                            folder.string())};
  }
}

std::optional<Page> PublicFolder::find(std::string_view path) const {
  if (!path.starts_with('/') || path.find('\0') != std::string_view::npos) return std::nullopt;
  const fs::path asked = std::string{path.substr(1)} + (path.ends_with('/') ? "index.html" : "");
  if (!is_public(asked)) return std::nullopt;

  // What links lead to is held to the same rule.
  std::error_code error;
  const fs::path file = fs::canonical(root_ / asked, error);
  if (error || !is_public(file.lexically_relative(root_))) return std::nullopt;
  if (!fs::is_regular_file(file, error) || is_open_store(file)) return std::nullopt;

  const std::uintmax_t size = fs::file_size(file, error);
  if (error) return std::nullopt;
  std::ifstream in{file, std::ios::binary};
  std::string body(std::min<std::uintmax_t>(size, sqlite_heading.size()), '\0');
  const std::size_t heading = body.size();
  if (!in.read(body.data(), static_cast<std::streamsize>(heading)) || body == sqlite_heading)
    return std::nullopt;
  if (size > largest_file) {
    return Page{403, std::format("This file is over the limit of {} MiB. Serve it from a web server.\n",
                                 largest_file >> 20U)};
  }
  body.resize(size);
  if (!in.read(body.data() + heading, static_cast<std::streamsize>(size - heading))) return std::nullopt;
  return Page{200, std::move(body), std::string{content_type(asked)}, {{"Cache-Control", "no-cache"}}};
}

}  // namespace orrery::server
