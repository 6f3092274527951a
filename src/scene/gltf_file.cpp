#include "gltf_file.hpp"

#include <cerrno>
#include <charconv>
#include <cstring>
#include <format>
#include <fstream>
#include <orrery/core/error.hpp>
#include <orrery/scene/limits.hpp>
#include <utility>

#include "gltf_document.hpp"

namespace orrery::detail {
namespace {

namespace fs = std::filesystem;

std::string read_whole(const fs::path& file, std::string_view name, std::string_view if_missing) {
  std::error_code failure;
  const fs::file_status status = fs::status(file, failure);
  if (status.type() == fs::file_type::not_found) {
    throw Error{Code::not_found, std::format("{} does not exist; {}", name, if_missing)};
  }
  if (fs::is_directory(status)) throw bad_file("{} is a folder; name a file in it", name);
  const std::uintmax_t size = fs::file_size(file, failure);
  if (!failure) {
    if (size == 0) throw bad_file("{} is empty; copy or export it again", name);
    if (size > max_asset_file_bytes) {
      throw Error{Code::limit, std::format("{} is over the limit of {} MiB; simplify or split the model",
                                           name, max_asset_file_bytes >> 20U)};
    }
    std::string bytes(size, '\0');
    if (std::ifstream{file, std::ios::binary}.read(bytes.data(), std::ssize(bytes))) return bytes;
    failure.assign(errno, std::generic_category());
  }
  throw Error{Code::io, std::format("{} is unreadable ({}); check that it is a plain file that you may read",
                                    name, failure.message())};
}

std::string percent_decoded(std::string_view uri) {
  std::string path;
  for (std::size_t i = 0; i < uri.size(); ++i) {
    const std::string_view digits = uri.substr(i + 1, 2);
    const char* end = std::to_address(digits.end());
    unsigned char byte = 0;
    const bool escaped = uri[i] == '%' && digits.size() == 2 &&
                         std::from_chars(std::to_address(digits.begin()), end, byte, 16).ptr == end;
    path += escaped ? static_cast<char>(byte) : uri[i];
    if (escaped) i += 2;
  }
  return path;
}

struct Chunks {
  std::string_view json;
  std::string_view binary;
};

Chunks split_glb(std::string_view bytes) {
  const auto slice = [bytes](std::size_t start, std::size_t size) {
    if (start + size > bytes.size()) {
      throw bad_file("it is cut short, ending after {} bytes; copy or export it again", bytes.size());
    }
    return bytes.substr(start, size);
  };
  const auto word = [&slice](std::size_t start) {
    std::uint32_t value = 0;
    std::memcpy(&value, std::to_address(slice(start, sizeof value).begin()), sizeof value);
    return std::size_t{value};
  };
  if (word(4) != 2) throw bad_file("it is GLB version {}; export it as glTF 2.0", word(4));
  const std::size_t length = slice(0, word(8)).size();
  Chunks chunks{slice(20, word(12)), {}};
  const std::size_t next = 20 + chunks.json.size();
  if (next < length) chunks.binary = slice(next + 8, word(next));
  return chunks;
}

GltfFiles gather(Json document, std::string_view binary, const fs::path& file) {
  GltfFiles files{.by_name = {}, .triangles = count_triangles(document)};
  for (Json& buffer : document["buffers"]) {
    const std::string uri = buffer.value("uri", "");
    if (uri.starts_with("data:")) continue;
    std::string bytes = uri.empty() ? std::string{binary} : read_beside(file, "buffer", uri);
    if (const std::size_t needed = buffer.at("byteLength"); bytes.size() < needed) {
      throw bad_file("its buffer {}is cut short, with {} of {} bytes; copy or export it again",
                     uri.empty() ? "" : "'" + uri + "' ", bytes.size(), needed);
    }
    const std::string name = std::format("{}.bin", files.by_name.size());
    buffer["uri"] = name;
    files.by_name[name] = std::move(bytes);
  }
  document.erase("animations");
  files.by_name[GltfFiles::document] = document.dump();
  return files;
}

}  // namespace

std::string read_beside(const fs::path& model, std::string_view kind, std::string_view uri) {
  const fs::path file = model.parent_path() / percent_decoded(uri);
  return read_whole(file, std::format("its {} '{}'", kind, file.string()),
                    "put it there, or export the model as one .glb file");
}

GltfFiles open_gltf(const fs::path& file) {
  const std::string bytes = read_whole(file, "it", "check the path");
  const Chunks chunks = bytes.starts_with("glTF") ? split_glb(bytes) : Chunks{bytes, {}};
  try {
    Json document = parse_document(chunks.json);
    check_document(document);
    return gather(std::move(document), chunks.binary, file);
  } catch (const Json::exception& error) {
    throw bad_file("it is not valid glTF ({:.200}); export it again", error.what());
  }
}

}  // namespace orrery::detail
