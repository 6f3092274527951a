#pragma once

#include <array>
#include <filesystem>
#include <optional>
#include <orrery/scene/asset_id.hpp>
#include <string>
#include <string_view>

namespace orrery::detail {

/// In the order of their ids, from 1.
inline constexpr std::array<std::string_view, 5> shape_names{"box", "sphere", "cylinder", "plane", "quad"};

/// A reference, taken apart.
struct AssetPath {
  std::filesystem::path file;  ///< Absolute. Empty for a shape and for an asset made in code.
  std::string part;            ///< "mesh/Hull", or empty for the whole file.
  std::uint64_t id = 0;        ///< Stands for the file where there is none.
  bool unit_sized = false;

  friend bool operator==(const AssetPath&, const AssetPath&) = default;
};

AssetPath parse_reference(std::string reference, const std::filesystem::path& folder);
std::string write_reference(const AssetPath& path, const std::filesystem::path& folder);

}  // namespace orrery::detail
