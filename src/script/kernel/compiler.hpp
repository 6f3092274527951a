#pragma once

#include <map>
#include <span>

#include "script/api/system.hpp"
#include "script/kernel/kernel.hpp"
#include "script/source/syntax.hpp"

namespace orrery::script {

/// Turns a function into operations without branches: both sides are worked out, and a mask picks.
class KernelCompiler {
 public:
  /// What it throws for a function that needs Lua.
  struct Unfit {};

  KernelCompiler(Machine& machine, const ScriptSystem& system, const FunctionSyntax& function);
  Kernel compile();

 private:
  using Action = Kernel::Action;

  /// What an expression is known to be.
  struct Term {
    enum class Sort : std::uint8_t {
      integer,
      real,
      number,  ///< Either of those, from row to row.
      boolean,
      vector,  ///< Its axes are in `parts`.
      place,   ///< A record or a vector in a column or a resource.
      tick,
      world,
      frozen,  ///< A table or a function from the loading, at `source` on Lua's stack.
    };

    bool is_number() const { return sort <= Sort::number; }

    Sort sort;
    std::size_t source = 0;
    Kernel::Field field = {};
    std::vector<Term> parts = {};
  };
  using Sort = Term::Sort;

  static constexpr std::size_t in_resource = ~std::size_t{0};

  // Statements
  void statement(const Node& node);
  void branch(std::span<const Node* const> parts);
  std::vector<Term> values_for(const Node& node);
  void assign(const Node& target, const Term& value);
  void write(const Kernel::Field& field, const Term& value);
  Term merge(const Term& taken, const Term& otherwise, std::size_t mask);

  // Expressions
  Term expression(const Node& node);
  /// A number, a boolean or a vector.
  Term value(const Node& node);
  Term name(const Node& node);
  Term member(const Term& owner, std::string_view key);
  Term read(const Kernel::Field& field);
  Term from_lua();
  Term unary(const Node& node);
  Term binary(const Node& node);
  Term arithmetic(std::string_view sign, const Term& left, const Term& right);
  Term call(const Node& node);

  std::size_t emit(const Kernel::Operation& operation);
  std::size_t constant(double number) { return emit({.action = Action::constant, .constant = number}); }
  /// Guards a result that Lua may hold as an integer.
  Term number(Sort sort, std::size_t source);
  std::size_t both(std::size_t left, std::size_t right) { return emit({Action::least, left, right}); }
  std::size_t opposite(std::size_t truth) { return emit({Action::subtract, always, truth}); }
  static void require(bool condition) {
    if (!condition) throw Unfit{};
  }

  static constexpr std::size_t always = 0;  ///< The register that holds 1.

  Machine& machine_;
  const ScriptSystem& system_;
  const FunctionSyntax& function_;
  Kernel kernel_;
  std::size_t mask_ = always;  ///< The rows that reach the statement at hand.
  int depth_ = 0;
  std::map<const Variable*, Term> variables_;
  std::map<std::pair<std::size_t, std::uint32_t>, std::size_t>
      fields_;  ///< By column and offset, the newest.
};

}  // namespace orrery::script
