#include "gltf_file.hpp"

#include <assimp/Base64.hpp>
#include <cstring>

namespace orrery::detail {
namespace {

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

std::string decode_data_uri(const std::string& uri) {
  constexpr std::string_view mark = ";base64,";
  constexpr std::string_view fault = "a buffer inside it is not valid base64; copy or export it again";
  const std::size_t start = uri.find(mark);
  if (start == std::string::npos || (uri.size() - start - mark.size()) % 4 != 0) throw bad_file(fault);
  try {
    const std::vector<std::uint8_t> bytes = Assimp::Base64::Decode(uri.substr(start + mark.size()));
    return {bytes.begin(), bytes.end()};
  } catch (const std::runtime_error&) {
    throw bad_file(fault);
  }
}

}  // namespace

GltfFile open_gltf(std::string_view bytes, AssetReader& reader) {
  const Chunks chunks = bytes.starts_with("glTF") ? split_glb(bytes) : Chunks{bytes, {}};
  GltfFile file{parse_document(chunks.json), {}};
  check_document(file.document);
  for (const Json& buffer : file.document["buffers"]) {
    const std::string uri = buffer.value("uri", "");
    const bool is_beside = !uri.empty() && !uri.starts_with("data:");
    std::string data = is_beside     ? reader.read_beside("buffer", uri)
                       : uri.empty() ? std::string{chunks.binary}
                                     : decode_data_uri(uri);
    if (const std::size_t needed = buffer.at("byteLength"); data.size() < needed) {
      throw bad_file("its buffer {}is cut short, with {} of {} bytes; copy or export it again",
                     is_beside ? "'" + uri + "' " : "", data.size(), needed);
    }
    file.buffers.push_back(std::move(data));
  }
  return file;
}

}  // namespace orrery::detail
