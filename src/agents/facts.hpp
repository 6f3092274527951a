#pragma once

/// The fields of an agent's state that its actions and goals speak of, as integers.

#include <span>
#include <string>
#include <vector>

#include <orrery/core/notes.hpp>

namespace orrery::agents {

using FactValues = std::vector<std::int64_t>;

/// Holds if the fact is from `low` to `high` or, when `outside`, if it is not.
struct Condition {
  bool holds(std::span<const std::int64_t> facts) const {
    return (facts[fact] >= low && facts[fact] <= high) != outside;
  }

  std::uint32_t fact;
  std::int64_t low;
  std::int64_t high;
  bool outside;
};

struct Effect {
  std::uint32_t fact;
  bool adds;
  std::int64_t value;
};

bool all_hold(std::span<const Condition> conditions, std::span<const std::int64_t> facts);

class Facts {
 public:
  explicit Facts(const Type& state) : state_(&state) {}

  /// Both throw for a mistake, with the nearest valid name.
  Condition parse_condition(std::string_view text);
  Effect parse_effect(std::string_view text);
  /// Narrows the ranges, which are those of the fields' types until then.
  void limit(const TypeNotes& notes);

  std::size_t size() const { return facts_.size(); }
  FactValues read(const void* state) const;
  /// Writes the facts that these effects concern.
  void write(std::span<const Effect> effects, std::span<const std::int64_t> facts, void* state) const;
  /// False, with `facts` part done, if one would leave its range.
  bool apply(std::span<const Effect> effects, std::span<std::int64_t> facts) const;
  /// The nearest value in the fact's range.
  std::int64_t clamp(std::uint32_t fact, std::int64_t value) const;

 private:
  struct Fact {
    const Field* field;
    std::int64_t min;
    std::int64_t max;
  };
  struct Phrase {
    std::uint32_t fact;
    std::string sign;  ///< Empty for "armed" and "not armed".
    std::int64_t value;
  };

  Phrase parse(std::string_view text, std::span<const std::string_view> signs);
  std::uint32_t fact_named(std::string_view name);

  const Type* state_;
  std::vector<Fact> facts_;
};

}  // namespace orrery::agents
