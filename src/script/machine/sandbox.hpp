#pragma once

/// The part of Lua's library that scripts get: bounded, repeatable, and with nowhere to keep state.

#include <vector>

#include <orrery/core/random.hpp>

#include "script/machine/machine.hpp"

namespace orrery::script {

// Each of these fills the table of globals, which is on top.
void open_basics(Machine& machine);
void open_math(Machine& machine);
void open_strings(Machine& machine);
void open_tables(Machine& machine);
/// Fills the table `string`, which is on top.
void open_patterns(Machine& machine);

/// What to do without a name of Lua's that scripts do not get. Empty for any other name.
std::string_view remedy_for_absent(std::string_view name);

/// As `tostring`, which shows no address.
std::string text_of(Machine& machine, int index);
/// As `math.random`, with the arguments from the first on.
int push_random(Machine& machine, Random& stream);

/// Pushes the table that holds a table's entries, which for a frozen one is another. Returns its index.
int push_contents(Machine& machine, int table);
/// Pushes a list of the keys of a table of contents, in the order of `pairs`. Returns how many there are.
int push_sorted_keys(Machine& machine, int contents);
int set_metatable(Machine& machine);

/// Makes the table on top read-only.
void freeze_table(Machine& machine);
/// Makes all that the globals and the declarations can reach read-only, and reports what cannot be made so.
void freeze_all(Machine& machine);

/// The iterators that remember where they are.
int pairs_step(Machine& machine);
int gmatch_step(Machine& machine);

}  // namespace orrery::script
