#pragma once

#include <exception>
#include <orrery/core/error.hpp>
#include <string>
#include <utility>

namespace orrery::render {

/// Lets a frame go on past what goes wrong in it, and throw afterwards.
class Faults {
 public:
  /// Returns whether `work` succeeded. An `Error` from it is given the name of its world.
  template <class F>
  bool attempt(const std::string& world, F work) {
    try {
      work();
      return true;
    } catch (const Error& error) {
      keep(std::make_exception_ptr(Error{error.code(), "cannot draw " + world + ": " + error.what()}));
    } catch (...) {
      keep(std::current_exception());
    }
    return false;
  }

  void throw_first() {
    if (first_) std::rethrow_exception(std::exchange(first_, nullptr));
  }

 private:
  void keep(std::exception_ptr fault) {
    if (!first_) first_ = std::move(fault);
  }

  std::exception_ptr first_;
};

}  // namespace orrery::render
