#pragma once

#include <functional>
#include <string>
#include <string_view>

#include "cli/report.hpp"

namespace orrery::cli {

/// Standard output and standard error.
class Console {
 public:
  /// `on_warning` takes the place of standard error.
  explicit Console(std::string program, std::function<void(std::string_view)> on_warning = {})
      : program_(std::move(program)), on_warning_(std::move(on_warning)) {}
  ~Console();
  Console(const Console&) = delete;
  Console& operator=(const Console&) = delete;

  const std::string& program() const { return program_; }

  /// From here on standard output is kept for the report; whatever a game prints goes to standard error.
  void use_json();

  /// A line on standard output, at once.
  void say(std::string_view line) const;
  /// A line on standard error, after the program's name.
  void warn(std::string_view message) const;
  /// False if standard output could not be written.
  bool print(const Report& report);

 private:
  void release_output();

  std::string program_;
  std::function<void(std::string_view)> on_warning_;
  bool json_ = false;
  int kept_output_ = -1;
};

}  // namespace orrery::cli
