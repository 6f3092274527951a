#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

// Tells GCC that a returned reference does not point into a temporary argument.
#if __has_cpp_attribute(gnu::no_dangling)
#define ORRERY_NO_DANGLING [[gnu::no_dangling]]
#else
#define ORRERY_NO_DANGLING
#endif

namespace orrery {

enum class Kind : std::uint8_t {
  boolean,
  i8,
  i16,
  i32,
  i64,
  u8,
  u16,
  u32,
  u64,
  f32,
  f64,
  text,
  entity,
  enumeration,
  vector,      ///< A GLM vector.
  quaternion,  ///< x, y, z, w.
  array,
  list,
  optional,
  record,
  opaque,  ///< Can be copied but not looked into. Allowed only in unsaved components.
};

/// Limits that hold wherever a type comes from, so that whatever can be saved can be loaded.
inline constexpr std::size_t max_type_size = 16 << 20;
inline constexpr int max_type_depth = 32;

struct Type;

struct Field {
  std::string name;
  const Type* type = nullptr;
  std::uint32_t offset = 0;
};

struct Enumerator {
  std::string name;
  std::int64_t value = 0;
};

/// The schema of a value. Get one from `type_of<T>()` or the functions below; it lives until the process
/// ends.
struct Type {
  /// `to` is uninitialised memory. `move` leaves `from` to be destroyed.
  struct Lifecycle {
    void (*construct)(const Type&, void* to) = nullptr;
    void (*copy)(const Type&, void* to, const void* from) = nullptr;
    void (*move)(const Type&, void* to, void* from) noexcept = nullptr;
    void (*destroy)(const Type&, void* value) noexcept = nullptr;
  };
  /// Access to a list, or to an optional as a list of at most one.
  struct Sequence {
    std::size_t (*size)(const void* value) = nullptr;
    void* (*data)(const void* value) = nullptr;
    void (*resize)(const Type&, void* value, std::size_t size) = nullptr;
  };

  // Programs may read `name`, `kind`, `size`, `alignment`, `length`, `element`, `fields`, `enumerators`,
  // `shape` and `unsaved`. The rest is the engine's, and may change.

  std::uint32_t id = 0;  ///< Small, and local to the process.
  std::uint32_t size = 0;
  std::uint32_t alignment = 1;
  Kind kind = Kind::opaque;
  std::uint8_t depth = 0;  ///< Levels of types below it.
  bool trivial = false;    ///< Copied with memcpy, and needs no destructor.
  bool packed = false;     ///< Trivial and without padding: its bytes are its binary form.
  bool has_bools = false;
  bool has_entities = false;
  bool unsaved = false;
  bool foreign_container = false;  ///< A list or optional that is not laid out as the standard library's.
  std::uint32_t length = 0;        ///< Of an array, vector or quaternion.
  const Type* element = nullptr;   ///< Of those, a list or an optional; the integer under an enumeration.
  std::uint64_t shape = 0;         ///< Equal for types with the same binary form and field names.
  std::uint64_t layout = 0;        ///< Equal for types that are also interchangeable in memory.
  std::string name;
  std::string cpp_name;  ///< With its namespaces. Empty when declared at run time.
  std::vector<Field> fields;
  std::vector<Enumerator> enumerators;
  Lifecycle lifecycle;
  Sequence sequence;
  const void* prototype = nullptr;  ///< The default value of a type declared at run time.

  /// A tag has no fields, and takes no memory in a world.
  bool is_tag() const { return kind == Kind::record && fields.empty(); }
  /// Throws `Code::not_found` with the nearest valid name.
  const Field& field(std::string_view field_name) const;
};

/// One field of a record that is declared at run time.
struct FieldDeclaration {
  std::string name;
  const Type& type;
  std::string default_json = {};  ///< Empty for the default of the field's type.
};

/// Types declared at run time. The same arguments give the same `Type`. A record is laid out as the C++
/// struct with those fields, so C++ can use it too, unless it holds a list or optional of anything but
/// numbers, text, entities, and float vectors and quaternions.
ORRERY_NO_DANGLING const Type& record_type(const std::string& name,
                                           const std::vector<FieldDeclaration>& fields, bool unsaved = false);
ORRERY_NO_DANGLING const Type& enumeration_type(const std::string& name, const Type& integer,
                                                const std::vector<Enumerator>& enumerators);
const Type& array_type(const Type& element, std::uint32_t length);
const Type& list_type(const Type& element);
const Type& optional_type(const Type& element);

/// For people: "Health { hp: u16, max: u16 }".
std::string describe(const Type& type);

}  // namespace orrery
