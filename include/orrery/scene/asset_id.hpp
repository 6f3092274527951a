#pragma once

#include <compare>
#include <cstdint>
#include <memory>
#include <orrery/core/function_ref.hpp>
#include <orrery/core/reflect.hpp>

namespace orrery {

namespace detail {
struct Asset;
class AssetLibrary;
}  // namespace detail

/// Names a model, a material or a texture by its content, never by its path or the order of loading, so it
/// is the same in every run and can be kept in any component. The default names nothing.
///
/// An id from `Assets` also holds its asset in memory, as does each copy of it, in whatever world, snapshot
/// or message. Only `value` is compared, hashed and saved, so an id that was decoded holds nothing: see
/// `Assets::hold`.
class AssetId {
 public:
  constexpr AssetId() = default;
  constexpr explicit AssetId(std::uint64_t number) : value{number} {}

  explicit operator bool() const { return value != 0; }
  friend bool operator==(const AssetId& left, const AssetId& right) { return left.value == right.value; }
  friend auto operator<=>(const AssetId& left, const AssetId& right) { return left.value <=> right.value; }

  std::uint64_t value = 0;

 private:
  friend class detail::AssetLibrary;
  std::shared_ptr<const detail::Asset> held_;
};

/// White models that are always there. Each is centred and fills the cube from -0.5 to 0.5.
namespace shapes {
inline constinit const AssetId box{1};
inline constinit const AssetId sphere{2};
inline constinit const AssetId cylinder{3};  ///< Its axis is y.
inline constinit const AssetId plane{4};     ///< Lies at y = 0 and faces up.
inline constinit const AssetId quad{5};      ///< Stands at z = 0 and faces +z.
}  // namespace shapes

/// To the schema, an id is a record of one number.
template <bool InUnsaved>
struct detail::Reflect<AssetId, InUnsaved> {
  static Type make() {
    Type type = native_type<AssetId>(Kind::record);
    type.cpp_name = cpp_name<AssetId>;
    type.fields.push_back({"value", &leaf_type(Kind::u64), 0});
    return type;
  }
};

}  // namespace orrery
