#pragma once

#include <deque>
#include <set>
#include <vector>

#include <orrery/script/script.hpp>

#include "script/declare/datum.hpp"
#include "script/source/syntax.hpp"

namespace orrery::script {

/// Runs a script's files in a machine, and gathers their declarations. Every machine of a program does this,
/// with the same result; only the first one's is added to the game.
class Loading {
 public:
  /// `game` is null for all but the first.
  Loading(Machine& machine, Game* game);
  ~Loading();
  Loading(const Loading&) = delete;
  Loading& operator=(const Loading&) = delete;

  /// False if a mistake kept the files from running to their end.
  bool run();

  Machine& machine() const { return machine_; }
  bool is_first() const { return game_ != nullptr; }
  /// Those with the language's own words. They are in the order of the source, with what a kind expanded into
  /// in the place of its use.
  const std::vector<const Declaration*>& declarations() const { return order_; }
  const std::vector<const Declaration*>& uses_of_kinds() const { return uses_of_kinds_; }
  const std::vector<std::filesystem::path>& asset_files() const { return asset_files_; }

  void report(Spot spot, const std::string& message);
  /// Reports what `work` throws, and returns whether it ran through.
  bool attempt(Spot spot, FunctionRef<void()> work);
  /// What is reported from now on is about this declaration, which may be null.
  void blame(const Declaration* declaration) { blamed_ = declaration; }
  const std::vector<Mistake>& mistakes() const { return mistakes_; }
  /// A mistake kept this name from being declared, so its absence is no further mistake.
  void excuse(const std::string& name) { excused_.insert(name); }
  /// Takes back one `excuse` of the name, whose declaration has succeeded after all.
  void withdraw_excuse(const std::string& name) { excused_.extract(name); }
  bool is_excused(std::string_view name) const { return excused_.contains(name); }

  // For native functions

  static int note_table(Machine& machine);
  /// Nulls for a table that was not written out in the source.
  std::pair<const Source*, const TableSyntax*> syntax_of_table(int index) const;
  /// Whether this is what a declaration returns.
  static bool is_declaration(Machine& machine, int index);
  int next_number() { return ++numbers_; }
  /// Keeps a datum for as long as the loading lasts.
  const Datum& hold(Datum datum) { return held_.emplace_back(std::move(datum)); }

 private:
  static int begin_declaration(Machine& machine);
  static int finish_declaration(Machine& machine);
  static int find_unknown_word(Machine& machine);
  static int require(Machine& machine);
  static Loading& of(Machine& machine, std::string_view deed);

  void open_language();
  /// Lets the game have a word of the language for a global or a kind of its own. Lua's words stay.
  void give_up_word(std::string_view word);
  /// Leaves what the file returns on the stack.
  void run_file(const std::string& name);
  void load_assets(const Source& source);
  /// Reports a message that starts with a file and a line.
  void report_raised(std::string_view message, Spot otherwise);
  void expand(const std::vector<const Declaration*>& written, int depth);
  /// With a `spot`, only on its line.
  void check_globals(const Spot* spot);

  PlainLocale locale_;
  Machine& machine_;
  Game* game_;
  std::deque<Declaration> declarations_;
  std::deque<Datum> held_;
  std::vector<const Declaration*> written_;  ///< By the files, or by the expansion that is running.
  std::vector<const Declaration*> order_;
  std::vector<const Declaration*> uses_of_kinds_;
  std::map<std::string, const Declaration*> kinds_;
  std::set<std::string, std::less<>> words_;  ///< What the language adds to Lua, and the game has left it.
  std::set<std::string, std::less<>> words_given_up_;
  const Declaration* expanding_ = nullptr;
  const Declaration* blamed_ = nullptr;
  std::set<std::string> running_files_;
  std::multiset<std::string, std::less<>> excused_;
  std::vector<std::filesystem::path> asset_files_;
  std::vector<Mistake> mistakes_;
  Spot last_raised_;
  int numbers_ = 0;
};

/// The strings among the keys of the table on top, which it pops.
std::set<std::string> take_names(Machine& machine);

/// The built-in words that declare something.
std::span<const char* const> declaration_words();

}  // namespace orrery::script
