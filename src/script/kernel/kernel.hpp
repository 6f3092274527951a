#pragma once

/// An `each` that is only arithmetic and branches on its own entity's numbers runs here, an operation at a
/// time over many rows, with no call into Lua.

#include <cstdint>
#include <memory>
#include <vector>

#include <orrery/core/world.hpp>

#include "script/values/shape.hpp"

namespace orrery::script {

class Machine;
struct FunctionSyntax;
struct ScriptSystem;

/// Every value is a double. That is exact for Lua's integers up to 2^53, and the kernel gives up beyond them.
class Kernel {
 public:
  enum class Action : std::uint8_t {
    constant,
    tick_dt,
    tick_number,
    resource,  ///< The number at `field`.
    load,      ///< The same, in each row.
    add,
    subtract,
    multiply,
    divide,
    floor_divide,
    modulo,
    power,
    negate,
    least,
    greatest,
    absolute,
    floor,
    ceiling,
    square_root,
    sine,
    cosine,
    less,
    at_most,
    equal,
    select,    ///< `left` where `mask` is not 0, and otherwise `right`.
    integral,  ///< `left`, which Lua may hold as an integer. It is one for certain if `constant` is 1.
    nonzero,   ///< `left`, where `mask` is not 0 and Lua would fail on a zero.
    fit,       ///< `left` as `field` would hold it, where `mask` is not 0.
  };

  struct Field {
    std::size_t column = 0;
    const Type* owner = nullptr;
    std::uint32_t offset = 0;
    const Shape* shape = nullptr;
  };

  /// Its result is in the register of its own number.
  struct Operation {
    Action action;
    std::size_t left = 0;
    std::size_t right = 0;
    std::size_t mask = 0;
    double constant = 0;
    Field field = {};
  };

  struct Store {
    Field field;
    std::size_t source;
  };

  /// Returns how many of the query's entities it has done. It stops short of any whose result Lua would have
  /// to give, such as an error.
  std::size_t run(World& world, const Query& query, const Tick& tick) const;

  std::vector<Operation> operations;
  std::vector<Store> stores;
};

/// Null unless the system's `each` is such a function.
std::shared_ptr<const Kernel> compile_kernel(Machine& machine, const ScriptSystem& system,
                                             const FunctionSyntax& function);

}  // namespace orrery::script
