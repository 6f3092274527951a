#pragma once

#include <orrery/core/error.hpp>
#include <string>
#include <vector>

namespace orrery::render {

/// Lets a frame go on past what goes wrong in it, and report afterwards.
class Faults {
 public:
  /// `what` is as in "cannot draw world 3".
  void add(const std::string& what, const Error& error) {
    all.emplace_back(error.code(), "cannot draw " + what + ": " + error.what());
  }

  /// Returns whether `work` succeeded.
  template <class F>
  bool attempt(const std::string& what, F work) {
    try {
      work();
      return true;
    } catch (const Error& error) {
      if (error.code() == Code::unavailable) throw;  // The device can do no more.
      add(what, error);
    } catch (const std::exception& error) {
      add(what, Error{Code::invalid_argument, error.what()});
    }
    return false;
  }

  std::vector<Error> all;
};

}  // namespace orrery::render
