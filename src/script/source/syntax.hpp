#pragma once

/// What is learnt from a Lua file before it runs, and the text that runs in its place.

#include <cstdint>
#include <deque>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace orrery::script {

struct Mention {
  std::string_view name;
  int line = 0;
};

struct Variable {
  std::string_view name;
  int depth = 0;  ///< How many functions are around its declaration.
  bool reassigned = false;
  int uses = 0;
  std::vector<Mention> members = {};  ///< Each `variable.name`.
};

struct Node {
  enum class Form : std::uint8_t {
    literal,  ///< A number, `true` or `false`.
    text,     ///< A string, without its quotes.
    local,
    global,
    member,  ///< parts[0].text
    call,    ///< parts[0](parts[1], …)
    unary,   ///< Brackets are the operator "(".
    binary,
    block,
    declare,  ///< local parts[0] = parts[1], each a block.
    assign,   ///< parts[0] = parts[1], each a block.
    branch,   ///< Conditions and blocks in turn, and perhaps a last block.
    leave,    ///< A `return` with no values.
    other,    ///< What nothing looks into.
  };

  Form form;
  int line;
  std::string_view text = {};
  std::vector<const Node*> parts = {};
  Variable* variable = nullptr;
};

struct FunctionSyntax {
  int first_line = 0;
  int parameters_line = 0;
  int last_line = 0;
  int steps = 0;  ///< What a call costs, without its loops.
  std::vector<const Variable*> parameters;
  const Node* body = nullptr;
};

struct GlobalUse : Mention {
  bool called = false;
  bool indexed = false;
};

/// `receiver:name(arguments)`
struct MethodCall : Mention {
  std::string_view receiver;            ///< A variable's name, "world" for `self.world`, or else empty.
  std::vector<std::string_view> texts;  ///< For each argument. Empty unless it is a string.
};

struct TableSyntax {
  int line = 0;
  std::vector<Mention> keys;
  std::vector<int> item_lines;
  std::optional<Mention> repeated_key = {};  ///< The first, which Lua would silently let win.
};

struct Complaint {
  int line = 0;
  std::string message;
};

/// Its views are into the source.
struct Syntax {
  /// A chunk that returns the file as a function, with the same line numbers. That takes steps from the
  /// upvalue `fuel_name` at each call, turn of a loop and jump back, and calls `refill_name` when that is
  /// below zero. It shows each table that it builds to `note_name`, with its place in `tables`.
  std::string metered;

  std::vector<Complaint> complaints;
  std::vector<GlobalUse> globals_read;
  std::set<std::string_view> globals_set;
  std::set<std::string_view> globals_called;
  std::set<std::string_view> kinds_declared;                ///< By `kind "name"`.
  std::set<std::pair<std::string_view, int>> upvalues_set;  ///< With the line.
  std::vector<MethodCall> method_calls;
  std::set<std::string_view> methods_defined;  ///< By `function owner:name()` or `function owner.name()`.
  std::vector<Mention> strings;
  std::set<std::string_view> words;  ///< Every name and string.
  std::vector<TableSyntax> tables;
  std::deque<FunctionSyntax> functions;
  std::deque<Variable> variables;
  std::deque<Node> nodes;
};

inline constexpr std::string_view reserved_prefix = "orrery__";
inline constexpr std::string_view fuel_name = "orrery__fuel";
inline constexpr std::string_view refill_name = "orrery__refill";
inline constexpr std::string_view note_name = "orrery__note";

/// In place of "C stack overflow", with which Lua's compiler gives up.
inline constexpr std::string_view too_deep =
    "its blocks, brackets or tables nest too deep; give the inner parts names of their own";

/// The source must be one that Lua's own compiler has accepted, which also bounds how deep it nests.
void parse(std::string_view source, Syntax& syntax);

}  // namespace orrery::script
