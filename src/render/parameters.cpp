#include <algorithm>
#include <cctype>
#include <cstring>
#include <format>
#include <orrery/core/error.hpp>
#include <set>

#include "core/schema/binary.hpp"
#include "core/schema/kinds.hpp"
#include "parameters.hpp"

namespace orrery::render {
namespace {

constexpr std::size_t word = 4;

constexpr std::size_t aligned(std::size_t offset, std::size_t alignment) {
  return (offset + alignment - 1) / alignment * alignment;
}

bool is_vector(const Type& type) {
  return type.kind == Kind::quaternion || (type.kind == Kind::vector && type.length > 1);
}

/// To the schema a matrix is an array of its columns, and WGSL lays the two out alike.
bool is_matrix(const Type& type) {
  return type.length >= 2 && type.length <= 4 && type.element->kind == Kind::vector &&
         is_vector(*type.element) && type.element->element->kind == Kind::f32;
}

std::size_t alignment_of(const Type& type) {
  if (is_vector(type)) return (type.length == 2 ? 2 : 4) * word;
  std::size_t alignment = type.element != nullptr ? alignment_of(*type.element) : word;
  for (const Field& field : type.fields) alignment = std::max(alignment, alignment_of(*field.type));
  return alignment;
}

class Declarer {
 public:
  std::string declare(const Type& record, const std::string& name) {
    std::string fields;
    for (const Field& field : record.fields) {
      path_.push_back(field.name);
      const Type& type = *field.type;
      if (type.kind == Kind::list && path_.size() == 1 && &field == &record.fields.back()) {
        fields += std::format("{0}_count: u32, {0}: array<{1}>, ", field.name, name_of(*type.element));
      } else {
        fields += std::format("{}: {}, ", field.name, name_of(type));
      }
      path_.pop_back();
    }
    return declarations_ +=
           std::format("struct {} {{ {}}}\n", name, fields.empty() ? "unused: u32 " : fields);
  }

 private:
  std::string name_of(const Type& type) {
    switch (type.kind) {
      case Kind::f32:
        return "f32";
      case Kind::i8:
      case Kind::i16:
      case Kind::i32:
        return "i32";
      case Kind::boolean:
      case Kind::u8:
      case Kind::u16:
      case Kind::u32:
      case Kind::entity:
        return "u32";
      case Kind::enumeration:
        return name_of(*type.element);
      case Kind::vector:
      case Kind::quaternion:
      case Kind::array:
        if (is_vector(type)) return std::format("vec{}<{}>", type.length, name_of(*type.element));
        if (is_matrix(type)) return std::format("mat{}x{}f", type.length, type.element->length);
        if (type.length > 0) return std::format("array<{}, {}>", name_of(*type.element), type.length);
        break;
      case Kind::record: {
        std::string name = type.name;  // A template's has brackets.
        std::ranges::replace_if(name, [](unsigned char letter) { return std::isalnum(letter) == 0; }, '_');
        if (declared_.insert(&type).second) declare(type, name);
        return name;
      }
      default:
        break;
    }
    std::string field;
    for (const std::string_view name : path_) field += (field.empty() ? "" : ".") + std::string{name};
    throw Error{
        Code::unsupported,
        std::format("WGSL has no type for the parameter '{}'; use numbers of up to 32 bits, entities, "
                    "GLM's types, arrays and structs, and a std::vector only as the last field",
                    field)};
  }

  std::vector<std::string_view> path_;
  std::set<const Type*> declared_;
  std::string declarations_;
};

class Packer {
 public:
  explicit Packer(FunctionRef<std::uint32_t(Entity)> index_of) : index_of_{index_of} {}

  void add(const Type& type, const void* value) {
    if (type.kind == Kind::list) add_word(static_cast<std::uint32_t>(type.sequence.size(value)));
    align(type);
    if (type.kind == Kind::record) {
      for (const Field& field : type.fields) add(*field.type, detail::offset_by(value, field.offset));
      if (type.fields.empty()) add_word(0);
      align(type);
    } else if (type.kind == Kind::enumeration) {
      add(*type.element, value);
    } else if (type.element != nullptr) {
      const detail::Elements elements{type, value};
      for (std::size_t at = 0; at < elements.size; ++at) add(elements.type, elements.at(at));
      // A binding must hold one element of an array with no fixed length.
      if (elements.size == 0) add(elements.type, Value{elements.type}.data());
      if (!is_vector(type)) align(type);
    } else {
      add_scalar(type, value);
    }
  }

  Bytes bytes;

 private:
  void align(const Type& type) { bytes.resize(aligned(bytes.size(), alignment_of(type))); }

  template <class T>
  void add_word(T value) {
    static_assert(sizeof value == word);
    ByteWriter{bytes}.raw(&value, word);
  }

  void add_scalar(const Type& type, const void* value) {
    if (type.kind == Kind::entity) return add_word(index_of_(*static_cast<const Entity*>(value)));
    if (type.kind == Kind::boolean) return add_word(*static_cast<const bool*>(value) ? 1U : 0U);
    if (type.kind == Kind::f32) return add_word(*static_cast<const float*>(value));
    detail::with_number(type.kind, [&](auto number) {
      std::memcpy(&number, value, sizeof number);
      add_word(static_cast<std::uint32_t>(static_cast<std::int64_t>(number)));
    });
  }

  FunctionRef<std::uint32_t(Entity)> index_of_;
};

}  // namespace

std::string parameters_wgsl(const Type& type) {
  if (type.kind != Kind::record) throw Error{Code::invalid_argument, "its parameters must be a struct"};
  return Declarer{}.declare(type, "Parameters");
}

Bytes pack_parameters(const Value& value, FunctionRef<std::uint32_t(Entity)> index_of) {
  Packer packer{index_of};
  packer.add(value.type(), value.data());
  return std::move(packer.bytes);
}

}  // namespace orrery::render
