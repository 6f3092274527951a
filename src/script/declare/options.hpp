#pragma once

#include <optional>
#include <span>

#include "script/declare/loading.hpp"

namespace orrery::script {

/// Reads a declaration's table. Whatever is wrong is reported and then counts as absent, so that one mistake
/// hides no other.
class Options {
 public:
  /// `owner` is "system 'move'". Nil is an empty table.
  Options(Loading& loading, const Datum& table, std::string owner, const std::vector<std::string_view>& names,
          std::size_t items = 0);

  /// Null unless it is there in that form.
  const Datum* get(std::string_view name, Datum::Form form) const;
  std::string text(std::string_view name) const;
  bool flag(std::string_view name) const;
  std::optional<double> number(std::string_view name) const;
  /// A whole number from `least` up.
  std::optional<std::uint32_t> count(std::string_view name, std::uint32_t least) const;
  Callback function(std::string_view name) const;
  /// One string, or a list of them.
  std::vector<const Datum*> texts(std::string_view name) const;
  std::vector<std::string> strings(std::string_view name) const;
  /// The named entries of a table.
  std::span<const Datum> entries(std::string_view name) const;
  /// The position of the text among `choices`.
  std::optional<std::size_t> choice(std::string_view name,
                                    const std::vector<std::string_view>& choices) const;

  /// Of the option, or else of the table.
  Spot spot(std::string_view name) const;
  const std::string& owner() const { return owner_; }
  /// Reports it unless it has that form. `what` is its name in the message.
  bool expect(const Datum& datum, Datum::Form form, const std::string& what) const;

 private:
  std::string label(std::string_view name) const { return "`" + std::string{name} + "` of " + owner_; }

  Loading& loading_;
  const Datum& table_;
  std::string owner_;
};

std::string shown(const Datum& datum);
/// "system 'move'"
std::string title(const Declaration& declaration);

}  // namespace orrery::script
