#pragma once

/// Kinds of flag. Each throws `UsageError` for a value that it cannot take.

#include <charconv>

#include <CLI/CLI.hpp>

#include "cli/amounts.hpp"
#include "cli/arguments.hpp"

namespace orrery::cli {

/// Decimal only: CLI11's own conversion reads "010" as 8.
template <class Number>
std::optional<Number> read_number(const std::string& text) {
  Number number{};
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
  return error == std::errc{} && end == text.data() + text.size() ? std::optional{number} : std::nullopt;
}

inline CLI::Option* add_text(CLI::App& app, const std::string& name, const std::string& placeholder,
                             const std::string& help, const std::function<void(const std::string&)>& take) {
  return app.add_option_function<std::string>(name, take, help)->type_name(placeholder);
}

template <class Count>
CLI::Option* add_count(CLI::App& app, const std::string& name, const std::string& placeholder, Count& value,
                       std::uint64_t least, std::uint64_t most, const std::string& help) {
  return add_text(app, name, placeholder, help, [=, &value](const std::string& text) {
    const auto number = read_number<std::uint64_t>(text);
    if (!number || *number < least || *number > most) {
      throw UsageError{name + " takes a whole number from " + std::to_string(least) + " to " +
                       std::to_string(most) + ", not '" + text + "'"};
    }
    const std::uint64_t count = *number;
    value = static_cast<Count>(count);
  });
}

inline CLI::Option* add_file(CLI::App& app, const std::string& name, const std::string& placeholder,
                             std::optional<std::string>& value, const std::string& help) {
  return add_text(app, name, placeholder, help, [name, &value](const std::string& text) {
    if (text.empty()) throw UsageError{name + " takes the name of a file, and this one is empty"};
    // `--store --json` would otherwise make a store named "--json".
    if (text.starts_with("--"))
      throw UsageError{name + " takes the name of a file, not the flag '" + text + "'"};
    value = text;
  });
}

template <class Time>
void add_time(CLI::App& app, const std::string& name, Time& value, const std::string& help) {
  add_text(app, name, "TIME", help,
           [name, &value](const std::string& text) { value = read_time(name, text); });
}

inline void add_switch(CLI::App& app, const std::string& name, bool& value, const std::string& help) {
  app.add_flag_callback(name, [&value] { value = true; }, help)->disable_flag_override();
}

inline void add_json(CLI::App& app, Arguments& arguments) {
  add_switch(app, "--json", arguments.json, "Prints the result as JSON");
}

inline std::optional<std::pair<std::uint64_t, std::uint64_t>> read_pair(const std::string& text,
                                                                        char separator) {
  const std::size_t at = text.find(separator);
  const auto first = read_number<std::uint64_t>(text.substr(0, at));
  const auto second = read_number<std::uint64_t>(at == std::string::npos ? "" : text.substr(at + 1));
  return first && second ? std::optional{std::pair{*first, *second}} : std::nullopt;
}

}  // namespace orrery::cli
