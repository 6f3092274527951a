#include "asset_path.hpp"

#include <algorithm>
#include <charconv>
#include <format>

#include "scene/scene_files.hpp"

namespace orrery::detail {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view unit_suffix = "#unit";
constexpr std::string_view id_prefix = "id:";

std::optional<std::uint64_t> id_without_file(std::string_view text) {
  if (text.empty()) return 0;
  if (const auto shape = std::ranges::find(shape_names, text); shape != shape_names.end()) {
    return shape - shape_names.begin() + 1;
  }
  if (!text.starts_with(id_prefix)) return std::nullopt;
  std::uint64_t id = 0;
  const char* end = std::to_address(text.end());
  const auto [stop, failure] = std::from_chars(std::to_address(text.begin()) + id_prefix.size(), end, id, 16);
  return failure == std::errc{} && stop == end ? std::optional{id} : std::nullopt;
}

}  // namespace

AssetPath parse_reference(std::string reference, const fs::path& folder) {
  AssetPath path;
  path.unit_sized = reference.ends_with(unit_suffix);
  if (path.unit_sized) reference.resize(reference.size() - unit_suffix.size());
  if (const auto id = id_without_file(reference)) {
    path.id = *id;
    return path;
  }
  const std::size_t mark = std::min(reference.find("#mesh/"), reference.find("#material/"));
  if (mark != std::string::npos) {
    path.part = reference.substr(mark + 1);
    reference.resize(mark);
  }
  std::ranges::replace(reference, '\\', '/');
  // The folder's links are followed, so that ".." leads where the system takes it. The reference's stay.
  path.file = (scene::real_path(folder) / reference).lexically_normal();
  return path;
}

std::string write_reference(const AssetPath& path, const fs::path& folder) {
  std::string text;
  if (!path.file.empty()) {
    text = path.file.lexically_relative(scene::real_path(folder)).string();
    if (id_without_file(text)) text.insert(0, "./");
    if (!path.part.empty()) text += "#" + path.part;
  } else if (path.id > shape_names.size()) {
    text = std::format("{}{:016x}", id_prefix, path.id);
  } else if (path.id > 0) {
    text = shape_names[path.id - 1];
  }
  if (path.unit_sized) text += unit_suffix;
  return text;
}

}  // namespace orrery::detail
