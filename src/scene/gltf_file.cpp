#include "gltf_file.hpp"

#include <assimp/Base64.hpp>
#include <cstring>
#include <orrery/scene/limits.hpp>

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

void check_buffer_bytes(std::size_t bytes) {
  if (bytes > max_asset_file_bytes)
    throw past_limit("its buffers are over {} MiB in all; split it up", max_asset_file_bytes >> 20U);
}

}  // namespace

std::string read_uri(std::string_view kind, std::string_view uri, AssetReader& reader) {
  if (!is_data_uri(uri)) return reader.read_beside(kind, uri);
  constexpr std::string_view mark = ";base64,";
  constexpr std::string_view fault = "a {} inside it is not valid base64; copy or export it again";
  const std::size_t start = uri.find(mark);
  if (start == uri.npos || (uri.size() - start - mark.size()) % 4 != 0) throw bad_file(fault, kind);
  try {
    const std::vector<std::uint8_t> bytes =
        Assimp::Base64::Decode(std::string{uri.substr(start + mark.size())});
    return {bytes.begin(), bytes.end()};
  } catch (const std::runtime_error&) {
    throw bad_file(fault, kind);
  }
}

std::string_view GltfFile::view(std::size_t index) const {
  const Json& view = document.at("bufferViews").at(index);
  const std::size_t buffer = whole_in(view, "buffer");
  if (buffer >= buffers.size()) throw not_valid_gltf("a buffer view has no buffer");
  const std::string_view bytes = buffers[buffer];
  const std::size_t offset = whole_in(view, "byteOffset", 0);
  const std::size_t length = whole_in(view, "byteLength");
  if (offset > bytes.size() || length > bytes.size() - offset)
    throw not_valid_gltf("a buffer view reaches past its buffer");
  return bytes.substr(offset, length);
}

GltfFile open_gltf(std::string_view bytes, AssetReader& reader) {
  const Chunks chunks = bytes.starts_with("glTF") ? split_glb(bytes) : Chunks{bytes, {}};
  GltfFile file{parse_document(chunks.json), {}};
  check_document(file.document);
  const Json& buffers = list_in(file.document, "buffers");
  std::size_t total = 0;
  for (const Json& buffer : buffers)
    check_buffer_bytes(total += std::min(whole_in(buffer, "byteLength"), max_asset_file_bytes + 1));

  for (const Json& buffer : buffers) {
    const std::string_view uri = uri_of(buffer);
    const std::size_t needed = whole_in(buffer, "byteLength");
    std::string data =
        uri.empty() ? std::string{chunks.binary.substr(0, needed)} : read_uri("buffer", uri, reader);
    if (data.size() < needed) {
      throw bad_file("its buffer {}is cut short, with {} of {} bytes; copy or export it again",
                     uri.empty() || is_data_uri(uri) ? "" : std::format("'{}' ", uri), data.size(), needed);
    }
    data.resize(needed);
    data.shrink_to_fit();
    file.buffers.push_back(std::move(data));
  }
  return file;
}

}  // namespace orrery::detail
