#pragma once

#include <cstdint>
#include <stdexcept>
#include <string>

namespace orrery {

/// What kind of thing went wrong. The message of an `Error` has the particulars.
enum class Code : std::uint8_t {
  invalid_argument,  ///< A value that the call cannot take.
  misuse,            ///< A call that is not allowed at this moment, such as a snapshot inside a loop.
  dead_entity,
  foreign_handle,  ///< A handle, snapshot or query from an unrelated world or game.
  not_found,       ///< A component, resource, service, name or file that is not there.
  type_conflict,   ///< Two different types under one name.
  wrong_base,      ///< A delta that was made from another state.
  tick_failed,     ///< A system threw; its exception is nested in this one.
  bad_data,        ///< Damaged, cut or wrong-kind bytes or text.
  unsupported,     ///< Well-formed, but needs something that this build lacks.
  limit,
  io,
  unavailable,  ///< A device, port or store that cannot be had.
};

/// Everything that Orrery throws. The message names the thing, the place and the remedy.
class Error : public std::runtime_error {
 public:
  Error(Code code, const std::string& message) : std::runtime_error(message), code_(code) {}
  Code code() const noexcept { return code_; }

 private:
  Code code_;
};

/// A tick that was undone. What the system threw is nested in it: see `std::rethrow_if_nested`.
class TickError : public Error {
 public:
  TickError(const std::string& message, const std::string& system)
      : Error(Code::tick_failed, message), system_(system) {}
  std::string system() const { return system_.what(); }

 private:
  std::runtime_error system_;  ///< Text that can be copied without throwing, as an exception's must.
};

}  // namespace orrery
