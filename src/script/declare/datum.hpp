#pragma once

#include <string>
#include <vector>

#include "script/machine/machine.hpp"

namespace orrery::script {

/// A value in a declaration, with the line that gave it.
struct Datum {
  enum class Form : std::uint8_t {
    nil,
    boolean,
    number,
    text,
    function,
    table,
    vector,
    field_type,  ///< `text` is its word, and `items` are its arguments.
    flawed,      ///< It comes from a mistake that is reported elsewhere.
  };

  bool is(Form wanted) const { return form == wanted; }
  /// Null if there is none.
  const Datum* find(std::string_view name) const;

  Form form = Form::nil;
  Spot spot = {};
  int slot = 0;           ///< For `Machine::push_kept`.
  double number = 0;      ///< Also 1 for true, and a field type's place in the order of making.
  std::string text = {};  ///< For anything but text, how to show it.
  std::string key = {};
  std::vector<Datum> items = {};
  std::vector<Datum> entries = {};  ///< In the order of the source.
};

struct Declaration {
  std::string word;
  std::string name;
  Spot spot;
  std::string origin;  ///< For one that a kind expanded into, the end of its messages.
  Datum body = {};
};

/// With `keep_lines`, parts have the lines where they were written. Otherwise all are at `spot`.
Datum read_datum(Machine& machine, int index, Spot spot, bool keep_lines);

/// Gives the arguments of the native function at hand as the type of a field.
int push_field_type(Machine& machine, std::string_view word);
/// Into the table of globals, which is on top.
void open_field_types(Machine& machine);

}  // namespace orrery::script
