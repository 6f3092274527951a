#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace orrery::cli {

struct WorldReport {
  std::string name;
  std::uint64_t tick = 0;
  std::size_t entities = 0;
  std::uint64_t hash = 0;
  std::optional<std::string> error;
};

/// What a command has to say at its end, also when it ended with an error.
struct Report {
  std::vector<WorldReport> worlds;
  std::vector<std::string> summary;  ///< Lines for people.
  std::optional<std::string> error;  ///< A failure that is not one world's.
};

/// Sixteen digits.
std::string hex(std::uint64_t value);
/// "1 world", "2 worlds".
std::string count_of(std::uint64_t count, const std::string& noun);

/// Standard output and standard error.
class Console {
 public:
  explicit Console(std::string program) : program_(std::move(program)) {}
  ~Console();
  Console(const Console&) = delete;
  Console& operator=(const Console&) = delete;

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
  bool json_ = false;
  int kept_output_ = -1;
};

}  // namespace orrery::cli
