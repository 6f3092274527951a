#pragma once

/// The exchanges that every client must pass. The README beside them gives their form.

#include <filesystem>
#include <format>

#include <nlohmann/json.hpp>

#include "net/conversation.hpp"

namespace orrery::test {

using Json = nlohmann::ordered_json;

inline const std::filesystem::path exchanges = ORRERY_SOURCE_DIR "/tests/compatibility/1.0/protocol";

inline std::string to_hex(ByteView bytes) {
  std::string hex;
  for (const std::byte byte : bytes) hex += std::format("{:02x}", std::to_integer<unsigned>(byte));
  return hex;
}

inline Bytes from_hex(const std::string& hex) {
  Bytes bytes;
  for (std::size_t at = 0; at < hex.size(); at += 2)
    bytes.push_back(static_cast<std::byte>(std::stoi(hex.substr(at, 2), nullptr, 16)));
  return bytes;
}

inline Join join_of(const Json& written) {
  Join join{.want = static_cast<Join::Want>(written.at("want").get<int>()),
            .room = written.value("room", ""),
            .kind = written.value("kind", ""),
            .name = written.value("name", ""),
            .token = written.value("token", ""),
            .spectates = written.value("spectates", false),
            .is_private = written.value("private", false)};
  const Json options = written.value("options", Json::object());
  for (const auto& [name, value] : options.items()) join.options.push_back({name, value.dump()});
  return join;
}

/// What a "rooms" step holds.
inline nlohmann::json listing_of(ByteView message) {
  nlohmann::json rooms;
  for (const RoomListing& room : protocol::decode_rooms(message)) {
    nlohmann::json options = nlohmann::json::object();
    for (const Parameter& option : room.options) options[option.name] = nlohmann::json::parse(option.value);
    rooms.push_back({{"name", room.name},
                     {"kind", room.kind},
                     {"players", room.players},
                     {"capacity", room.capacity},
                     {"locked", room.is_locked},
                     {"options", options}});
  }
  return rooms;
}

/// What an "expect" step holds, under the server's ids.
inline nlohmann::json state_of(const protocol::Conversation& client) {
  using nlohmann::json;
  const Mirror& mirror = *client.mirror();
  const World& world = mirror.world();
  const Game game = world.game();
  const auto json_of = [&](const Type& type, const void* data) {
    Value value{type, data};
    visit_entities(type, value.data(), [&](Entity& target) { target = mirror.server_id(target); });
    return json::parse(to_json(type, value.data()));
  };
  json state{{"tick", mirror.tick()},
             {"applied", client.progress().applied},
             {"durable", client.progress().durable},
             {"entities", json::object()},
             {"resources", json::object()},
             {"events", json::array()}};
  world.each([&](Entity entity) {
    for (const Type* type : world.types_of(entity))
      state["entities"][to_string(mirror.server_id(entity))][type->name] =
          json_of(*type, world.get(entity, *type));
  });
  for (const protocol::SentType& sent : client.welcome().schema.resources) {
    const Type& type = game.type(sent.type->name);
    if (const void* value = world.try_resource(type)) state["resources"][type.name] = json_of(type, value);
  }
  for (const Value& event : mirror.events())
    state["events"].push_back({{"type", event.type().name}, {"value", json_of(event.type(), event.data())}});
  return state;
}

}  // namespace orrery::test
