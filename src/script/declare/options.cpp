#include "script/declare/options.hpp"

#include <algorithm>
#include <cmath>

namespace orrery::script {

using Form = Datum::Form;

std::string shown(const Datum& datum) {
  if (datum.is(Form::nil)) return "nil";
  if (datum.is(Form::field_type)) return "the type " + datum.text;
  return datum.is(Form::text) ? quote(datum.text.substr(0, 60)) : datum.text;
}

std::string title(const Declaration& declaration) {
  return declaration.name.empty() ? declaration.word : declaration.word + " " + quote(declaration.name);
}

Options::Options(Loading& loading, const Datum& table, std::string owner,
                 const std::vector<std::string_view>& names, std::size_t items)
    : loading_(loading), table_(table), owner_(std::move(owner)) {
  if (table.is(Form::nil) || !expect(table, Form::table, "the body of " + owner_)) return;
  for (const Datum& entry : table.entries) {
    if (std::ranges::count(names, entry.key) == 0)
      loading.report(entry.spot,
                     owner_ + " has no option " + quote(entry.key) + "; " + suggest(entry.key, names));
  }
  if (table.items.size() > items && !table.items[items].is(Form::flawed))
    loading.report(table.items[items].spot, owner_ + " takes its options by name: " + joined(names));
}

bool Options::expect(const Datum& datum, Form form, const std::string& what) const {
  constexpr const char* wanted[] = {"nil", "true or false", "a number", "a string", "a function", "a table"};
  if (datum.is(form)) return true;
  if (!datum.is(Form::flawed))
    loading_.report(datum.spot,
                    what + " must be " + wanted[static_cast<int>(form)] + ", and cannot be " + shown(datum));
  return false;
}

Spot Options::spot(std::string_view name) const {
  const Datum* datum = table_.find(name);
  return (datum ? *datum : table_).spot;
}

const Datum* Options::get(std::string_view name, Form form) const {
  const Datum* datum = table_.find(name);
  return datum && expect(*datum, form, label(name)) ? datum : nullptr;
}

std::string Options::text(std::string_view name) const {
  const Datum* datum = get(name, Form::text);
  return datum ? datum->text : "";
}

bool Options::flag(std::string_view name) const {
  const Datum* datum = get(name, Form::boolean);
  return datum && datum->number != 0;
}

std::optional<double> Options::number(std::string_view name) const {
  const Datum* datum = get(name, Form::number);
  if (!datum) return std::nullopt;
  if (std::isfinite(datum->number)) return datum->number;
  loading_.report(datum->spot, label(name) + " must be finite");
  return std::nullopt;
}

std::optional<std::uint32_t> Options::count(std::string_view name, std::uint32_t least) const {
  const std::optional<double> value = number(name);
  if (!value) return std::nullopt;
  if (*value >= least && *value < 0x1p32 && *value == std::floor(*value))
    return static_cast<std::uint32_t>(*value);
  loading_.report(spot(name), label(name) + " must be a whole number from " + std::to_string(least) +
                                  " to 4294967295, and cannot be " + number_text(*value));
  return std::nullopt;
}

Callback Options::function(std::string_view name) const {
  const Datum* datum = get(name, Form::function);
  return datum ? Callback{datum->slot, datum->spot} : Callback{};
}

std::vector<const Datum*> Options::texts(std::string_view name) const {
  const Datum* datum = table_.find(name);
  if (!datum) return {};
  if (datum->is(Form::text)) return {datum};
  std::vector<const Datum*> found;
  if (!expect(*datum, Form::table, label(name))) return found;
  if (!datum->entries.empty())
    loading_.report(datum->spot, label(name) + " must be a list of strings, with no keys");
  for (const Datum& item : datum->items) {
    if (expect(item, Form::text, "an item in " + label(name))) found.push_back(&item);
  }
  return found;
}

std::vector<std::string> Options::strings(std::string_view name) const {
  std::vector<std::string> found;
  for (const Datum* item : texts(name)) found.push_back(item->text);
  return found;
}

std::span<const Datum> Options::entries(std::string_view name) const {
  const Datum* table = get(name, Form::table);
  if (!table) return {};
  if (!table->items.empty()) loading_.report(table->spot, label(name) + " takes its entries by name");
  return table->entries;
}

std::optional<std::size_t> Options::choice(std::string_view name,
                                           const std::vector<std::string_view>& choices) const {
  const Datum* datum = get(name, Form::text);
  if (!datum) return std::nullopt;
  const auto found = std::ranges::find(choices, datum->text);
  if (found != choices.end()) return found - choices.begin();
  loading_.report(datum->spot,
                  label(name) + " cannot be " + shown(*datum) + "; " + suggest(datum->text, choices));
  return std::nullopt;
}

}  // namespace orrery::script
