#pragma once

#include <exception>
#include <new>
#include <string>

namespace orrery::detail {

/// What the exception that is being handled says. Running out of memory is no fault of a game's, so that is
/// thrown on.
inline std::string thrown_message() {
  try {
    throw;
  } catch (const std::bad_alloc&) {
    throw;
  } catch (const std::exception& error) {
    return error.what();
  } catch (...) {
    return "it threw something that is not a std::exception";
  }
}

}  // namespace orrery::detail
