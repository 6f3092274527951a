#pragma once

/// Small parts of error messages.

#include <string>
#include <string_view>

#include <orrery/core/error.hpp>

#include "core/schema/names.hpp"

namespace orrery::script {

using detail::quote;
using detail::suggest;

/// The file and line are added by whoever called the script.
[[noreturn]] inline void fail(const std::string& message) { throw Error{Code::invalid_argument, message}; }

/// The shortest text that reads back as this number.
std::string number_text(double number);

/// "a, b, c"
template <class Names>
std::string joined(const Names& names) {
  std::string text;
  for (const auto& name : names) text.append(text.empty() ? "" : ", ").append(name);
  return text;
}

}  // namespace orrery::script
