#include "gltf_file.hpp"

#include <cerrno>
#include <charconv>
#include <cstring>
#include <format>
#include <fstream>
#include <nlohmann/json.hpp>
#include <orrery/core/error.hpp>
#include <orrery/scene/limits.hpp>
#include <utility>
#include <vector>

namespace orrery::detail {
namespace {

namespace fs = std::filesystem;
using Json = nlohmann::json;

template <class... Args>
Error bad_file(std::format_string<Args...> message, Args&&... args) {
  return Error{Code::bad_data, std::format(message, std::forward<Args>(args)...)};
}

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

bool nests_within(const Json& value, int depth) {
  if (!value.is_structured()) return true;
  return depth > 0 &&
         std::ranges::all_of(value, [depth](const Json& v) { return nests_within(v, depth - 1); });
}

Json parse_document(std::string_view text) {
  constexpr std::string_view remedy = "give a .gltf or .glb file";
  if (text.starts_with("\xFF\xFE") || text.starts_with("\xFE\xFF")) {
    throw bad_file("it is UTF-16 text, which glTF forbids; save it as UTF-8");
  }
  const std::size_t start = text.find_first_not_of("\xEF\xBB\xBF \t\r\n");
  if (start == std::string_view::npos || (text[start] != '{' && text[start] != '/')) {
    throw bad_file("it is not a glTF model; {}", remedy);
  }
  Json document;
  try {
    document = Json::parse(text, nullptr, /*allow_exceptions=*/true, /*ignore_comments=*/true);
  } catch (const Json::parse_error& error) {
    // The rest of the parser's message quotes the input, which can be megabytes of base64.
    const std::string_view what = error.what();
    const std::size_t from = what.find("line");
    throw bad_file("its JSON is cut short or damaged at {}; mend it there, or export it again",
                   what.substr(from, std::min(what.find("; "), from + 200) - from));
  }
  const auto version = "/asset/version"_json_pointer;
  if (!document.contains(version)) throw bad_file("it is JSON but not a glTF model; {}", remedy);
  if (const std::string number = document[version]; !number.starts_with("2.")) {
    throw bad_file("it is glTF {}; export it as glTF 2.0", number);
  }
  if (!nests_within(document, 64)) throw bad_file("its JSON nests over 64 deep; export it without extras");
  return document;
}

void check_extensions(const Json& document) {
  const auto refuse = [](std::string_view name) {
    throw Error{
        Code::unsupported,
        std::format("it needs the extension {}, which is not supported; export it without that", name)};
  };
  for (const std::string name : document.value("extensionsRequired", Json::array())) {
    if (!name.starts_with("KHR_materials_") && name != "KHR_lights_punctual") refuse(name);
  }
  // Files seldom list this one as required, but without it they lose all but one instance.
  for (const Json& node : document.value("nodes", Json::array())) {
    if (node.contains("/extensions/EXT_mesh_gpu_instancing"_json_pointer)) refuse("EXT_mesh_gpu_instancing");
  }
}

/// assimp recurses through the nodes, and copies a subtree for each parent that it has.
void check_nodes(const Json& document) {
  const Json nodes = document.value("nodes", Json::array());
  const std::size_t none = nodes.size();
  std::vector<std::size_t> parents(nodes.size(), none);
  for (std::size_t node = 0; node < nodes.size(); ++node) {
    for (const std::size_t child : nodes[node].value("children", Json::array())) {
      if (child >= nodes.size() || std::exchange(parents[child], node) != none) {
        throw bad_file("node {} has a child that is missing or has two parents; export it again", node);
      }
    }
  }
  for (std::size_t node = 0; node < nodes.size(); ++node) {
    std::size_t depth = 0;
    for (std::size_t above = node; above != none; above = parents[above]) {
      if (++depth > max_node_depth) {
        throw bad_file("node {} is in a loop or over {} deep; flatten the hierarchy", node, max_node_depth);
      }
    }
  }
}

void check_accessors(const Json& document) {
  for (const Json& accessor : document.value("accessors", Json::array())) {
    if (accessor.value("count", std::size_t{0}) > max_model_vertices) {
      throw Error{Code::limit,
                  std::format("it has over {} vertices or indices; simplify it", max_model_vertices)};
    }
  }
}

GltfFiles gather(Json document, std::string_view binary, const fs::path& file) {
  GltfFiles files;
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
    check_extensions(document);
    if (document["meshes"].empty()) throw bad_file("it has no triangles; export it with its meshes");
    check_nodes(document);
    check_accessors(document);
    if (document["scenes"].empty())
      throw bad_file("it has no scene; export it with one that shows its meshes");
    return gather(std::move(document), chunks.binary, file);
  } catch (const Json::exception& error) {
    throw bad_file("it is not valid glTF ({:.200}); export it again", error.what());
  }
}

}  // namespace orrery::detail
