#pragma once

/// A team's own kinds of declaration.

#include "script/declare/fields.hpp"

namespace orrery::script {

struct KindOption {
  const Datum* declared;
  FieldType field;
};

struct CustomKind {
  std::string doc;
  std::vector<KindOption> options;
  Callback expand;
};

/// Reports what is wrong with it.
CustomKind read_kind(Loading& loading, const Declaration& declaration);
/// Checks the use's options and, if they are right, calls the kind's `expand`.
void expand_kind(Loading& loading, const Declaration& kind_declaration, const Declaration& use);

}  // namespace orrery::script
