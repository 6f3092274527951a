#pragma once

#include <array>
#include <new>
#include <optional>
#include <string>
#include <string_view>
#include <type_traits>
#include <utility>
#include <vector>

#include <boost/pfr/core.hpp>
#include <boost/pfr/core_name.hpp>
#include <glm/fwd.hpp>

#include <orrery/core/detail/type_name.hpp>
#include <orrery/core/entity.hpp>
#include <orrery/core/type.hpp>

namespace orrery {

/// Specialise this to name a type. The default is its C++ name without namespaces.
///
///     template <> inline constexpr std::string_view orrery::declared_name<ui::Position> = "UiPosition";
template <class T>
inline constexpr std::string_view declared_name = {};

/// Specialise this to `true` for a cache or an effect. Its presence is state; its value is outside the hash
/// and loads as the default. It may hold anything that can be copied.
template <class T>
inline constexpr bool unsaved = false;

/// The schema of a C++ type.
template <class T>
const Type& type_of();

namespace detail {

/// Fills in the name, the flags and the fingerprints, and keeps the type for good.
ORRERY_NO_DANGLING const Type& finish_type(Type type, std::uint32_t id);
std::uint32_t new_type_id() noexcept;

template <class T, bool InUnsaved>
std::uint32_t id_of() noexcept {
  static const std::uint32_t id = new_type_id();
  return id;
}

/// The one `Type` for a bool, number, text or entity.
const Type& leaf_type(Kind kind);

template <class T>
constexpr Kind number_kind() {
  if constexpr (std::is_same_v<T, bool>) return Kind::boolean;
  if constexpr (std::is_floating_point_v<T>) return sizeof(T) == 4 ? Kind::f32 : Kind::f64;
  const int width = (sizeof(T) >= 2) + (sizeof(T) >= 4) + (sizeof(T) >= 8);
  return static_cast<Kind>(static_cast<int>(std::is_signed_v<T> ? Kind::i8 : Kind::u8) + width);
}

/// The part of a schema that any copyable type has.
template <class T>
Type native_type(Kind kind) {
  Type type;
  type.kind = kind;
  type.size = sizeof(T);
  type.alignment = alignof(T);
  type.trivial = std::is_trivially_copyable_v<T>;
  type.lifecycle.construct = [](const Type&, void* to) { new (to) T{}; };
  if constexpr (!std::is_trivially_copyable_v<T>) {
    type.lifecycle.copy = [](const Type&, void* to, const void* from) {
      new (to) T(*static_cast<const T*>(from));
    };
    type.lifecycle.move = [](const Type&, void* to, void* from) noexcept {
      new (to) T(std::move(*static_cast<T*>(from)));
    };
    type.lifecycle.destroy = [](const Type&, void* value) noexcept { static_cast<T*>(value)->~T(); };
  }
  return type;
}

template <class T, bool InUnsaved>
const Type& reflect();

template <class T, class Element, bool InUnsaved>
Type container_type(Kind kind, std::size_t length = 0) {
  Type type = native_type<T>(kind);
  type.element = &reflect<Element, InUnsaved>();
  type.length = static_cast<std::uint32_t>(length);
  return type;
}

/// A default value. It is on the heap, since it may be too large for the stack.
template <class T>
struct Sample {
  Sample() = default;
  Sample(const Sample&) = delete;
  Sample& operator=(const Sample&) = delete;
  ~Sample() { delete value; }
  const T* value = new T{};
};

/// False for a struct that holds itself, through a vector, say.
template <class T, int Levels>
constexpr bool nests_within() {
  if constexpr (Levels < 0) {
    return false;
  } else if constexpr (requires(T list) { *list.begin(); } || requires(T maybe) { maybe.has_value(); }) {
    if constexpr (requires { typename T::value_type; })
      return nests_within<typename T::value_type, Levels - 1>();
    return true;
  } else if constexpr (std::is_class_v<T> && std::is_aggregate_v<T> && !std::is_empty_v<T>) {
    return []<std::size_t... I>(std::index_sequence<I...>) {
      return (nests_within<boost::pfr::tuple_element_t<I, T>, Levels - 1>() && ...);
    }(std::make_index_sequence<boost::pfr::tuple_size_v<T>>{});
  } else {
    return true;
  }
}

template <class T, bool InUnsaved>
struct Reflect {
  static Type make() {
    Type type;
    if constexpr (std::is_enum_v<T>) {
      type = container_type<T, std::underlying_type_t<T>, false>(Kind::enumeration);
      constexpr int count = std::is_same_v<std::underlying_type_t<T>, bool> ? 2 : named_enumerators;
      add_enumerators(type, std::make_integer_sequence<int, count>{});
    } else if constexpr (std::is_class_v<T> && std::is_aggregate_v<T>) {
      type = native_type<T>(Kind::record);
      if constexpr (!std::is_empty_v<T>) {
        add_fields(type, std::make_index_sequence<boost::pfr::tuple_size_v<T>>{});
      }
    } else {
      static_assert(InUnsaved,
                    "Orrery cannot hash or save this type. Use numbers, bool, enums, std::string, GLM types, "
                    "std::array, std::vector, std::optional, Entity and plain structs of these, or mark the "
                    "component with orrery::unsaved");
      type = native_type<T>(Kind::opaque);
    }
    type.name = declared_name<T>;
    type.cpp_name = cpp_name<T>;
    type.unsaved = unsaved<T>;
    return type;
  }

  template <int... Number>
  static void add_enumerators(Type& type, std::integer_sequence<int, Number...>) {
    constexpr std::string_view names[] = {enumerator_name<T, Number>()...};
    for (int number = 0; number < static_cast<int>(sizeof...(Number)); ++number) {
      if (!names[number].empty()) type.enumerators.push_back({std::string{names[number]}, number});
    }
  }

  template <std::size_t... I>
  static void add_fields(Type& type, std::index_sequence<I...>) {
    const Sample<T> holder;
    const T& sample = *holder.value;
    const auto add = [&]<class F>(std::string_view name, const F& field) {
      const auto offset = reinterpret_cast<const char*>(&field) - reinterpret_cast<const char*>(&sample);
      type.fields.push_back(
          {std::string{name}, &reflect<F, InUnsaved>(), static_cast<std::uint32_t>(offset)});
    };
    (add(boost::pfr::get_name<I, T>(), boost::pfr::get<I>(sample)), ...);
  }
};

template <class E, std::size_t N, bool InUnsaved>
struct Reflect<std::array<E, N>, InUnsaved> {
  static_assert(N > 0, "An array needs at least one element");
  static Type make() { return container_type<std::array<E, N>, E, InUnsaved>(Kind::array, N); }
};

template <glm::length_t N, class E, glm::qualifier Q, bool InUnsaved>
struct Reflect<glm::vec<N, E, Q>, InUnsaved> {
  static Type make() { return container_type<glm::vec<N, E, Q>, E, false>(Kind::vector, N); }
};

template <class E, glm::qualifier Q, bool InUnsaved>
struct Reflect<glm::qua<E, Q>, InUnsaved> {
  static Type make() { return container_type<glm::qua<E, Q>, E, false>(Kind::quaternion, 4); }
};

template <glm::length_t Columns, glm::length_t Rows, class E, glm::qualifier Q, bool InUnsaved>
struct Reflect<glm::mat<Columns, Rows, E, Q>, InUnsaved> {
  static Type make() {
    return container_type<glm::mat<Columns, Rows, E, Q>, glm::vec<Rows, E, Q>, false>(Kind::array, Columns);
  }
};

template <class E, bool InUnsaved>
struct Reflect<std::vector<E>, InUnsaved> {
  static_assert(!std::is_same_v<E, bool>, "std::vector<bool> holds no bools; use std::vector<std::uint8_t>");
  static Type make() {
    using List = std::vector<E>;
    Type type = container_type<List, E, InUnsaved>(Kind::list);
    type.sequence = {
        [](const void* list) { return static_cast<const List*>(list)->size(); },
        [](const void* list) -> void* { return const_cast<E*>(static_cast<const List*>(list)->data()); },
        [](const Type&, void* list, std::size_t size) { static_cast<List*>(list)->resize(size); }};
    return type;
  }
};

template <class E, bool InUnsaved>
struct Reflect<std::optional<E>, InUnsaved> {
  static Type make() {
    using Maybe = std::optional<E>;
    Type type = container_type<Maybe, E, InUnsaved>(Kind::optional);
    type.sequence = {
        [](const void* maybe) -> std::size_t { return static_cast<const Maybe*>(maybe)->has_value(); },
        [](const void* maybe) -> void* {
          const Maybe& value = *static_cast<const Maybe*>(maybe);
          return value ? const_cast<E*>(&*value) : nullptr;
        },
        [](const Type&, void* maybe, std::size_t size) {
          Maybe& value = *static_cast<Maybe*>(maybe);
          if (size == 0) value.reset();
          if (size != 0 && !value) value.emplace();
        }};
    return type;
  }
};

template <class T, bool InUnsaved>
const Type& reflect() {
  if constexpr (std::is_arithmetic_v<T> && sizeof(T) <= 8) {
    return leaf_type(number_kind<T>());
  } else if constexpr (std::is_same_v<T, std::string>) {
    return leaf_type(Kind::text);
  } else if constexpr (std::is_same_v<T, Entity>) {
    return leaf_type(Kind::entity);
  } else {
    static const Type& type =
        finish_type(Reflect<T, (InUnsaved || unsaved<T>)>::make(), id_of<T, InUnsaved>());
    return type;
  }
}

/// Lists a C++ component before `main`, so that stored worlds load into it even before its first use.
class CatalogEntry {
 public:
  explicit CatalogEntry(const Type& (*type)()) noexcept;
  ~CatalogEntry();
  CatalogEntry(const CatalogEntry&) = delete;
  CatalogEntry& operator=(const CatalogEntry&) = delete;

 private:
  const Type& (*type_)();
};

template <class T>
inline const CatalogEntry catalog_entry{&type_of<T>};

/// `type_of<T>().id` with no guard to check. Until static initialisation reaches it, it is 0, which no table
/// holds.
template <class T>
inline const std::uint32_t quick_id = id_of<std::remove_const_t<T>, unsaved<std::remove_const_t<T>>>();

/// The schema of a component, resource or event.
template <class T>
const Type& component_type() {
  using Plain = std::remove_const_t<T>;
  static_assert(!std::is_same_v<Plain, Handle>, "A Handle is for calls on a world. Take or store an Entity");
  static_assert(
      std::is_class_v<T> && (std::is_aggregate_v<T> || unsaved<Plain>) && !std::is_same_v<Plain, Entity>,
      "A component is a plain struct: public fields and no constructors. Wrap the value in one");
  static_cast<void>(&catalog_entry<Plain>);
  static_cast<void>(&quick_id<Plain>);
  return type_of<Plain>();
}

/// What a service is known by. A type in an unnamed namespace shares its C++ name with any in other files.
template <class T>
std::string_view service_name() {
  using Plain = std::remove_const_t<T>;
  if constexpr (cpp_name<Plain>.find("anonymous") == std::string_view::npos) return cpp_name<Plain>;
  static const std::string name = std::string{cpp_name<Plain>} + " #" + std::to_string(id_of<Plain, false>());
  return name;
}

}  // namespace detail

template <class T>
const Type& type_of() {
  static_assert(std::is_copy_constructible_v<T>,
                "A component must be copyable, because worlds fork. Keep a move-only thing in a service "
                "(World::provide), or store an asset id");
  static_assert(alignof(T) <= 64, "A component may be aligned to at most 64 bytes");
  static_assert(sizeof(T) <= max_type_size,
                "A component takes at most 16 MiB. Use std::vector for what is long");
  if constexpr (std::is_const_v<T>) {
    return type_of<std::remove_const_t<T>>();
  } else if constexpr (std::is_copy_constructible_v<T>) {
    static_assert(
        detail::nests_within<T, max_type_depth>(),
        "A component cannot hold itself, or nest more than 32 deep. Refer to other entities, or keep "
        "a tree as a list with indices");
    return detail::reflect<T, unsaved<T>>();
  } else {
    return detail::leaf_type(Kind::opaque);  // Never built: it keeps the message above the only one.
  }
}

}  // namespace orrery
