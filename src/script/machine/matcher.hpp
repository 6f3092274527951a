#pragma once

#include <optional>
#include <string_view>
#include <vector>

#include "script/machine/machine.hpp"

namespace orrery::script {

/// Lua's patterns, with each move of the search taken from the budget.
class Matcher {
 public:
  struct Capture {
    enum class State : std::uint8_t { open, closed, position };
    State state;
    std::size_t start;
    std::size_t end;
  };

  Matcher(Machine& machine, std::string_view subject, std::string_view pattern)
      : machine_(machine), subject_(subject), pattern_(pattern) {}

  /// The end of the match that starts there.
  std::optional<std::size_t> match_at(std::size_t start);
  const std::vector<Capture>& captures() const { return captures_; }

 private:
  using End = std::optional<std::size_t>;

  /// `at` is in the subject and `item` in the pattern.
  End match(std::size_t at, std::size_t item, int depth);
  End match_capture(std::size_t at, std::size_t item, int depth);
  End match_repeated(std::size_t at, std::size_t item, std::size_t item_end, int depth);
  /// Moves both past a `%b`, a `%f` or a back reference. False if it does not match.
  bool pass_special(std::size_t& at, std::size_t& item);
  std::size_t end_of_class(std::size_t item) const;
  bool in_class(char letter, std::size_t item, std::size_t item_end) const;
  bool fits(std::size_t at, std::size_t item, std::size_t item_end) const;
  char symbol(std::size_t item) const { return item < pattern_.size() ? pattern_[item] : '\0'; }

  Machine& machine_;
  std::string_view subject_;
  std::string_view pattern_;
  std::vector<Capture> captures_;
};

}  // namespace orrery::script
