#pragma once

#include <orrery/core/notes.hpp>
#include <orrery/core/world.hpp>

#include "script/declare/options.hpp"
#include "script/values/shape.hpp"

namespace orrery::script {

/// What `u16(100, { max = 200 })` says.
struct FieldType {
  const Type* type = nullptr;  ///< Null after a mistake, and for a kind's `callback` or `any`.
  FieldNotes notes;
  const Datum* initial = nullptr;
  bool required = false;
  std::vector<std::pair<const Type*, TypeNotes>> inner_records = {};
};

/// Reports what is wrong. Only a kind's option may be `required`, a `callback` or `any`.
FieldType read_field_type(Loading& loading, const Datum& field, const std::string& owner, bool is_option);

struct Record {
  const Type* type = nullptr;
  std::vector<FieldNotes> notes;
  std::vector<std::pair<const Type*, TypeNotes>> inner_records;
  std::vector<std::string> flawed;  ///< The labels of fields whose types only stand in for the right ones.
};

/// The type is null if there can be none.
Record read_record(Loading& loading, const std::string& name, const std::vector<const Datum*>& fields,
                   Spot spot, bool unsaved = false);
std::vector<const Datum*> addresses(std::span<const Datum> data);

/// Overwrites the parts of `value` that the datum gives, and reports what does not fit.
bool read_into(Loading& loading, const Datum& datum, const Shape& shape, void* value);

/// The fields of a record that these entries set, as JSON. One that does not fit is reported and left out.
std::vector<Parameter> read_field_values(Loading& loading, std::span<const Datum> entries,
                                         const Shape& record);

}  // namespace orrery::script
