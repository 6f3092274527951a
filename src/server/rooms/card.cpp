#include "server/rooms/card.hpp"

#include <algorithm>

#include <nlohmann/json.hpp>

namespace orrery::server {

using nlohmann::json;

std::string to_text(const RoomCard& card) {
  const RoomListing& room = card.listing;
  json options = json::object();
  for (const Parameter& option : room.options) options[option.name] = option.value;
  return json{{"kind", room.kind},          {"players", room.players},  {"capacity", room.capacity},
              {"locked", room.is_locked},   {"options", options},       {"private", card.is_private},
              {"running", card.is_running}, {"loaded", card.is_loaded}, {"spectators", card.spectators}}
      .dump(-1, ' ', false, json::error_handler_t::replace);
}

std::optional<RoomCard> read_card(const std::string& room, const std::string& text) try {
  const json read = json::parse(text);
  RoomCard card{{room, read.at("kind"), read.at("players"), read.at("capacity"), read.at("locked")},
                read.at("private"),
                read.at("running"),
                read.at("loaded"),
                read.at("spectators")};
  for (const auto& [name, value] : read.at("options").items()) card.listing.options.push_back({name, value});
  return card;
} catch (const json::exception&) {
  return std::nullopt;
}

std::vector<Parameter> options_in(const Type& type, const void* values, std::span<const std::string> names) {
  std::vector<Parameter> options;
  for (const std::string& name : names) {
    const auto& field = type.field(name);
    options.push_back({name, to_json(*field.type, static_cast<const std::byte*>(values) + field.offset)});
  }
  return options;
}

bool has_options(const RoomListing& room, std::span<const Parameter> wanted) {
  return std::ranges::all_of(wanted, [&](const Parameter& filter) {
    const auto own = std::ranges::find(room.options, filter.name, &Parameter::name);
    return own != room.options.end() && own->value == filter.value;
  });
}

}  // namespace orrery::server
