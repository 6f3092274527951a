#include "script/declare/loading.hpp"

#include <algorithm>
#include <charconv>

#include <orrery/scene/assets.hpp>

#include "script/api/api.hpp"
#include "script/declare/kinds.hpp"
#include "script/machine/sandbox.hpp"
#include "script/program.hpp"

namespace orrery::script {
namespace {

constexpr std::size_t max_declarations = 100'000;
constexpr std::size_t max_mistakes = 1000;
constexpr int max_expansion_depth = 16;

bool is_built_in(std::string_view word) { return std::ranges::count(declaration_words(), word) > 0; }

/// "rules.wolf", "rules/wolf" and "rules/wolf.lua" are one file.
std::string file_of_module(std::string name) {
  if (names_lua(name)) name.resize(name.size() - 4);
  std::ranges::replace(name, '\\', '/');
  if (name.find('/') == std::string::npos) std::ranges::replace(name, '.', '/');
  return std::filesystem::path{name + ".lua"}.lexically_normal().string();
}

}  // namespace

std::span<const char* const> declaration_words() {
  static constexpr const char* words[] = {
      "component", "resource", "event",        "signal",   "input",       "parameters",    "prefab",
      "scene",     "system",   "stage",        "measure",  "ending",      "rates",         "physics",
      "agents",    "agent",    "system_agent", "action",   "work",        "kind",          "on_start",
      "on_join",   "on_leave", "on_input",     "on_event", "on_message",  "migration",     "room",
      "profile",   "view",     "view_rule",    "controls", "admin_input", "on_admin_input"};
  return words;
}

Loading::Loading(Machine& machine, Game* game) : machine_(machine), game_(game) { machine.loading = this; }

Loading::~Loading() {
  machine_.loading = nullptr;
  lua_settop(machine_.lua, 0);
}

void Loading::open_language() {
  lua_State* lua = machine_.lua;
  machine_.push(Held::table_notes);
  lua_newtable(lua);
  machine_.push("k");
  machine_.set_field("__mode");
  lua_setmetatable(lua, -2);

  machine_.push(Held::globals);
  for (const auto open : {open_basics, open_math, open_strings, open_tables}) open(machine_);
  machine_.set_functions({{"require", native<require>}});
  machine_.push(Held::globals);
  const std::set<std::string> words_of_lua = take_names(machine_);
  for (const auto open : {open_vectors, open_field_types, open_references, open_objects}) open(machine_);
  machine_.get_field(-1, "math");
  push_copy(machine_, -1);
  machine_.hold(Held::math);
  lua_pop(lua, 1);
  machine_.set_functions({{"copy", native<give_copy>}});
  for (const char* word : declaration_words()) {
    machine_.push(word);
    lua_pushcclosure(lua, native<begin_declaration>, 1);
    machine_.set_field(word);
  }
  lua_newtable(lua);
  machine_.set_functions({{"__index", native<find_unknown_word>}});
  lua_setmetatable(lua, -2);
  std::ranges::set_difference(take_names(machine_), words_of_lua, std::inserter(words_, words_.end()));
  lua_settop(lua, 0);
}

void Loading::give_up_word(std::string_view word) {
  const auto found = words_.find(word);
  if (found == words_.end()) return;
  words_given_up_.insert(words_.extract(found));
  machine_.push(Held::globals);
  lua_pushnil(machine_.lua);
  machine_.set_field(word);
  lua_pop(machine_.lua, 1);
}

bool Loading::run() {
  machine_.begin_budget(machine_.program.limits.steps);
  open_language();
  if (!attempt({}, [&] { run_file(machine_.program.folder.main_name()); })) {
    // An unknown name on that line is the better message.
    const std::size_t before = mistakes_.size();
    if (last_raised_.source && machine_.spent().empty()) check_globals(&last_raised_);
    if (mistakes_.size() > before)
      mistakes_.erase(mistakes_.begin() + static_cast<std::ptrdiff_t>(before) - 1);
    return false;
  }
  expand(std::exchange(written_, {}), 0);
  blame(nullptr);
  if (!machine_.spent().empty()) return false;
  if (is_first()) check_globals(nullptr);
  machine_.push(Held::globals);
  lua_pushnil(machine_.lua);
  lua_setmetatable(machine_.lua, -2);
  freeze_all(machine_);
  machine_.settle_memory();
  machine_.begin_budget(machine_.program.limits.steps);
  return true;
}

void Loading::run_file(const std::string& name) {
  const Source& source = machine_.program.folder.read(name);
  for (const Complaint& complaint : source.syntax.complaints)
    report({&source, complaint.line}, complaint.message);
  if (source.syntax.metered.empty()) {
    const Complaint& complaint = source.syntax.complaints[0];
    throw Raised{name + ":" + std::to_string(complaint.line) + ": " + complaint.message};
  }
  if (is_first()) load_assets(source);
  for (const std::string_view global : source.syntax.globals_set) give_up_word(global);
  for (const std::string_view kind : source.syntax.kinds_declared) {
    if (kind != "kind" && words_.contains("kind")) give_up_word(kind);
  }
  machine_.load(source);
  running_files_.insert(name);
  try {
    machine_.call(0, 1);
  } catch (const Raised&) {
    running_files_.erase(name);
    throw;
  }
  running_files_.erase(name);
}

void Loading::load_assets(const Source& source) {
  Program& program = machine_.program;
  for (const Mention& string : source.syntax.strings) {
    const std::string file{AssetNames::file_of(string.name)};
    if (file.empty() || program.assets.has(string.name)) continue;
    try {
      const std::filesystem::path path = program.folder.path_of(file);
      if (!game_->service<Assets>()) game_->provide(std::make_shared<Assets>());
      program.assets.add(std::string{string.name},
                         game_->service<Assets>()->load(string.name, program.folder.root()));
      asset_files_.push_back(path);
    } catch (const Error& error) {
      program.assets.add_failure(std::string{string.name}, error.what());
    }
  }
}

Loading& Loading::of(Machine& machine, std::string_view deed) {
  if (!machine.loading) fail("a rule cannot use " + quote(deed) + "; do that at the top level of a file");
  return *machine.loading;
}

int Loading::require(Machine& machine) {
  Loading& self = of(machine, "require");
  const std::string name = file_of_module(std::string{machine.text(1, "the name of a file")});
  machine.push(Held::modules);
  if (machine.get_field(-1, name) != LUA_TNIL) return 1;
  lua_pop(machine.lua, 1);
  if (self.running_files_.contains(name))
    fail(quote(name) +
         " requires itself, perhaps through other files; move what they share to a file of its own");
  self.run_file(name);
  if (machine.absent(-1)) {
    lua_pop(machine.lua, 1);
    lua_pushboolean(machine.lua, 1);
  }
  lua_pushvalue(machine.lua, -1);
  lua_insert(machine.lua, -3);
  machine.set_field(name);
  lua_pop(machine.lua, 1);
  return 1;
}

/// A word that is called and is not known may be a kind that is defined later. If not, it is reported then.
int Loading::find_unknown_word(Machine& machine) {
  const std::string_view name = machine.view(2);
  bool called = false;
  for (const Source& source : machine.program.folder.sources()) {
    if (source.syntax.globals_set.contains(name) || !remedy_for_absent(name).empty()) return 0;
    called |= source.syntax.globals_called.contains(name);
  }
  if (!called) return 0;
  lua_pushcclosure(machine.lua, native<begin_declaration>, 1);
  return 1;
}

/// `word "Name"`, `word("Name", body)` or `word(body)`.
int Loading::begin_declaration(Machine& machine) {
  const std::string word{machine.view(lua_upvalueindex(1))};
  Loading& self = of(machine, word);
  if (self.declarations_.size() == max_declarations) fail("a script has at most 100,000 declarations");
  Declaration& made = self.declarations_.emplace_back(Declaration{word, "", machine.spot(), ""});
  if (const Declaration* use = self.expanding_) {
    made.origin =
        " (in what " + use->word + " " + quote(use->name) + " expands into, at " + to_string(made.spot) + ")";
    made.spot = use->spot;
  }
  made.body.spot = made.spot;
  self.written_.push_back(&made);
  const bool named = lua_type(machine.lua, 1) == LUA_TSTRING;
  if (named) made.name = machine.view(1);
  machine.charge(made.name.size());
  if (word == "kind" && made.name != "kind") {
    self.kinds_.emplace(made.name, &made);
    self.give_up_word(made.name);
  }
  if (!machine.absent(named ? 2 : 1))
    made.body = read_datum(machine, named ? 2 : 1, made.spot, !self.expanding_);
  lua_pushinteger(machine.lua, static_cast<lua_Integer>(self.declarations_.size() - 1));
  lua_pushcclosure(machine.lua, native<finish_declaration>, 1);
  return 1;
}

int Loading::finish_declaration(Machine& machine) {
  Loading& self = of(machine, "a declaration");
  Declaration& made = self.declarations_[lua_tointeger(machine.lua, lua_upvalueindex(1))];
  if (!made.body.is(Datum::Form::nil)) fail(made.word + " " + quote(made.name) + " takes one table");
  lua_settop(machine.lua, 1);
  made.body = read_datum(machine, 1, made.spot, !self.expanding_);
  return 0;
}

bool Loading::is_declaration(Machine& machine, int index) {
  return lua_tocfunction(machine.lua, index) == native<finish_declaration>;
}

int Loading::note_table(Machine& machine) {
  lua_Debug caller;
  lua_getstack(machine.lua, 1, &caller);
  lua_getinfo(machine.lua, "S", &caller);
  if (const Source* source = machine.program.folder.find(caller.source + 1)) {
    machine.push(Held::table_notes);
    lua_pushvalue(machine.lua, 1);
    lua_pushlightuserdata(machine.lua,
                          const_cast<TableSyntax*>(&source->syntax.tables[lua_tointeger(machine.lua, 2)]));
    lua_rawset(machine.lua, -3);
  }
  lua_settop(machine.lua, 1);
  return 1;
}

std::pair<const Source*, const TableSyntax*> Loading::syntax_of_table(int index) const {
  machine_.push(Held::table_notes);
  lua_pushvalue(machine_.lua, index);
  lua_rawget(machine_.lua, -2);
  const auto* table = static_cast<const TableSyntax*>(lua_touserdata(machine_.lua, -1));
  lua_pop(machine_.lua, 2);
  for (const Source& source : machine_.program.folder.sources()) {
    const std::vector<TableSyntax>& tables = source.syntax.tables;
    if (!std::less{}(table, tables.data()) && std::less{}(table, tables.data() + tables.size()))
      return {&source, table};
  }
  return {};
}

void Loading::expand(const std::vector<const Declaration*>& written, int depth) {
  for (const Declaration* use : written) {
    const auto found = kinds_.find(use->word);
    const Declaration* kind = found == kinds_.end() ? nullptr : found->second;
    blame(use);
    if (kind || is_built_in(use->word)) {
      (kind ? uses_of_kinds_ : order_).push_back(use);
    } else if (machine_.push(Held::globals); machine_.get_field(-1, use->word) != LUA_TNIL) {
      report(use->spot, quote(use->word) + " is called before it is defined; require its file first");
    }
    lua_settop(machine_.lua, 0);
    if (!kind && !is_built_in(use->word)) excuse(use->name);
    if (!kind || !machine_.spent().empty()) continue;
    if (depth == max_expansion_depth) {
      report(use->spot, "kinds expand more than 16 deep; look for one that expands into itself");
      continue;
    }
    expanding_ = use;
    expand_kind(*this, *kind, *use);
    expanding_ = nullptr;
    expand(std::exchange(written_, {}), depth + 1);
  }
}

void Loading::report(Spot spot, const std::string& message) {
  const Folder& folder = machine_.program.folder;
  Mistake mistake{folder.shown(spot.source ? spot.source->name : folder.main_name()), spot.line,
                  message + (blamed_ ? blamed_->origin : "")};
  const auto same = [&](const Mistake& other) {
    return other.line == mistake.line && other.message == mistake.message && other.file == mistake.file;
  };
  if (mistakes_.size() < max_mistakes && std::ranges::none_of(mistakes_, same))
    mistakes_.push_back(std::move(mistake));
}

void Loading::report_raised(std::string_view message, Spot otherwise) {
  Spot spot{machine_.program.folder.origin_of(message)};
  if (!spot.source) return report(otherwise, std::string{message});
  const std::size_t colon = spot.source->name.size();
  const char* end = std::to_address(message.end());
  const char* rest = std::from_chars(&message[colon] + 1, end, spot.line).ptr;
  last_raised_ = spot;
  const std::string cause{std::min(rest + 2, end), end};
  if (!expanding_) return report(spot, cause);
  report(expanding_->spot, cause + " (while " + expanding_->word + " " + quote(expanding_->name) +
                               " expanded, at " + to_string(spot) + ")");
}

bool Loading::attempt(Spot spot, FunctionRef<void()> work) {
  const int top = lua_gettop(machine_.lua);
  try {
    work();
    lua_settop(machine_.lua, top);
    return true;
  } catch (const Raised& error) {
    report_raised(error.what(), spot);
  } catch (const Error& error) {
    report(spot, error.what());
  }
  lua_settop(machine_.lua, top);
  return false;
}

}  // namespace orrery::script
