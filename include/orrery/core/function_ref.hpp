#pragma once

#include <cstdint>
#include <type_traits>
#include <utility>

namespace orrery {

template <class>
class FunctionRef;

/// A callback parameter. It does not own the callable, so never store one.
template <class Result, class... Args>
class FunctionRef<Result(Args...)> {
 public:
  template <class F>
    requires(!std::is_same_v<std::remove_cvref_t<F>, FunctionRef> &&
             std::is_invocable_r_v<Result, F&, Args...>)
  FunctionRef(F&& callable)
      : callable_(reinterpret_cast<std::uintptr_t>(&callable)),
        call_([](std::uintptr_t target, Args... args) {
          return static_cast<Result>(
              (*reinterpret_cast<std::remove_reference_t<F>*>(target))(std::forward<Args>(args)...));
        }) {}

  Result operator()(Args... args) const { return call_(callable_, std::forward<Args>(args)...); }

 private:
  std::uintptr_t callable_;  ///< The address of an object or of a function.
  Result (*call_)(std::uintptr_t, Args...);
};

}  // namespace orrery
