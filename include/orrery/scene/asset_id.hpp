#pragma once

#include <compare>
#include <cstdint>

namespace orrery {

/// Names a model by its content, never by its path or the order of loading, so it is the same in
/// every run and can be kept in a component. The default names nothing.
struct AssetId {
  std::uint64_t value = 0;

  friend constexpr auto operator<=>(AssetId, AssetId) = default;
};

/// White models that every `Assets` holds. Each is centred and fills the cube from -0.5 to 0.5.
namespace shapes {
inline constexpr AssetId box{1};
inline constexpr AssetId sphere{2};
inline constexpr AssetId cylinder{3};  ///< Its axis is y.
inline constexpr AssetId plane{4};     ///< Lies at y = 0 and faces up.
}  // namespace shapes

}  // namespace orrery
