/// The binary description of a type.

#include <orrery/core/error.hpp>
#include <orrery/core/reflect.hpp>

#include "core/schema/binary.hpp"
#include "core/schema/described_types.hpp"
#include "core/schema/kinds.hpp"

namespace orrery {

using namespace detail;

namespace {

[[noreturn]] void throw_damaged(const std::string& why) {
  throw Error{Code::bad_data, "the description of a type is damaged: " + why};
}

const Type& read_nested(ByteReader& in, int depth) {
  if (depth > max_type_depth) throw_damaged("it nests more than 32 deep");
  const auto kind = in.fixed<Kind>();
  if (is_leaf(kind)) return leaf_type(kind);
  if (is_fixed_array(kind)) {
    const auto length = in.fixed<std::uint32_t>();
    const Type& element = read_nested(in, depth + 1);
    return kind == Kind::array ? array_type(element, length) : vector_type(kind, element, length);
  }
  if (kind == Kind::list) return list_type(read_nested(in, depth + 1));
  if (kind == Kind::optional) return optional_type(read_nested(in, depth + 1));
  if (kind > Kind::opaque) throw_damaged("it has an unknown kind of field, or a newer Orrery wrote it");

  const std::string name{in.text()};
  if (name.empty()) throw_damaged("it has no name");
  if (kind == Kind::opaque) return unsaved_placeholder(name);
  if (kind == Kind::enumeration) {
    const Type& integer = read_nested(in, depth + 1);
    std::vector<Enumerator> enumerators;
    for (std::size_t left = in.count(); left > 0; --left) {
      enumerators.push_back({std::string{in.text()}, static_cast<std::int64_t>(in.varint())});
    }
    return enumeration_type(name, integer, enumerators);
  }
  std::vector<FieldDeclaration> fields;
  for (std::size_t left = in.count(); left > 0; --left) {
    fields.push_back({std::string{in.text()}, read_nested(in, depth + 1)});
  }
  return described_record(name, fields);
}

}  // namespace

void write_type(ByteWriter& out, const Type& type) {
  const Kind kind = type.unsaved ? Kind::opaque : type.kind;
  out.fixed(kind);
  if (is_leaf(kind)) return;
  if (is_fixed_array(kind)) out.fixed(type.length);
  if (!is_fixed_array(kind) && !is_sequence(kind)) out.text(type.name);
  if (kind == Kind::opaque) return;
  if (type.element) write_type(out, *type.element);
  if (kind == Kind::enumeration) {
    out.varint(type.enumerators.size());
    for (const Enumerator& enumerator : type.enumerators) {
      out.text(enumerator.name);
      out.varint(static_cast<std::uint64_t>(enumerator.value));
    }
  } else if (kind == Kind::record) {
    out.varint(type.fields.size());
    for (const Field& field : type.fields) {
      out.text(field.name);
      write_type(out, *field.type);
    }
  }
}

const Type& read_type(ByteReader& in) {
  try {
    return read_nested(in, 0);
  } catch (const Error& error) {
    if (error.code() == Code::bad_data) throw;
    throw_damaged(error.what());
  }
}

}  // namespace orrery
