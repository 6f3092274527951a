#pragma once

#include <concepts>
#include <cstdint>
#include <functional>
#include <initializer_list>
#include <string_view>
#include <variant>

namespace orrery::server {

enum class Level : std::uint8_t { info, warning, error };

/// A named value in a line of the log. It does not own its text.
struct Field {
  Field(std::string_view key, std::string_view text) : name(key), value(text) {}
  Field(std::string_view key, std::same_as<bool> auto flag) : name(key), value(flag) {}
  Field(std::string_view key, std::floating_point auto number) : name(key), value(double{number}) {}
  Field(std::string_view key, std::signed_integral auto number) : name(key), value(std::int64_t{number}) {}
  template <std::unsigned_integral Number>
    requires(!std::same_as<Number, bool>)
  Field(std::string_view key, Number number) : name(key), value(std::uint64_t{number}) {}

  std::string_view name;
  std::variant<std::string_view, bool, double, std::int64_t, std::uint64_t> value;
};

/// Writes one JSON object a line, in ASCII whatever the values hold.
class Log {
 public:
  using Sink = std::function<void(std::string_view line)>;

  /// The sink gets each line without its newline, on the caller's thread. An empty one is standard error.
  explicit Log(Sink sink = {});

  void write(Level level, std::string_view event, std::initializer_list<Field> fields = {}) const;

 private:
  Sink sink_;
};

}  // namespace orrery::server
