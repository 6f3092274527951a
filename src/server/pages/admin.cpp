#include <algorithm>
#include <format>

#include <orrery/core/notes.hpp>
#include <orrery/host/players.hpp>

#include "core/schema/json_document.hpp"
#include "core/schema/names.hpp"
#include "core/storage/cells.hpp"
#include "core/world/internals.hpp"
#include "server/pages/pages.hpp"

namespace orrery::server {
namespace {

/// Writing more would hold up every room.
constexpr std::size_t max_inspected_entities = 10'000;

std::string argument(const Request& request, const std::string& name) {
  const auto found = request.query.find(name);
  if (found == request.query.end())
    throw Error{Code::invalid_argument, std::format("{} needs ?{}=", request.path, name)};
  return found->second;
}

void separate(std::string& json) {
  if (json.back() != '{' && json.back() != '[') json += ',';
}

void add_member(std::string& json, const Game& game, const Type& type, const void* value) {
  const TypeNotes* notes = notes_of(game, type);
  if (type.unsaved || (notes && notes->role == Role::internal)) return;
  separate(json);
  write_json(json, type.name);
  json += ":" + to_json(type, value);
}

Page inspect(const World& world) {
  const Game game = world.game();
  std::string json = std::format(R"({{"tick":{},"hash":"{:016x}","entity_count":{},"resources":{{)",
                                 world.tick(), world.hash(), world.size());
  for (const detail::Cell& cell : detail::cells_of(detail::Internals::state(world))) {
    if (cell.kind == detail::CellKind::resource) add_member(json, game, *cell.type, cell.values->list.at(0));
  }
  std::vector<Entity> entities = world.entities(game.query(QueryTerms{}));
  std::ranges::sort(entities);
  entities.resize(std::min(entities.size(), max_inspected_entities));
  json += R"(},"entities":[)";
  for (const Entity entity : entities) {
    separate(json);
    json += R"({"id":")" + to_string(entity) + R"(","components":{)";
    for (const Type* type : world.types_of(entity)) add_member(json, game, *type, world.get(entity, *type));
    json += "}}";
  }
  return {200, json + "]}\n", "application/json", {{"Cache-Control", "no-store"}}};
}

void send_input(Premises& premises, const LiveRoom& room, const std::string& name, const std::string& json) {
  const Game game = room.world().game();
  const std::vector<const Type*> types = admin_input_types_of(game);
  const auto type = std::ranges::find(types, name, &Type::name);
  if (type == types.end()) {
    throw Error{Code::not_found, "the game takes no admin input named '" + name + "'; " +
                                     detail::suggest(name, detail::names_of(types))};
  }
  Value value{**type};
  if (!json.empty()) from_json(json, **type, value.data());
  if (!premises.host.input(room.name(), admin_sends(game, value)))
    throw Error{Code::unavailable, "too much waits for the room. Try again"};
  premises.log.write(
      Level::info, "admin_acted",
      {{"action", "input"}, {"room", room.name()}, {"type", name}, {"value", to_json(**type, value.data())}});
}

void remove_player(Premises& premises, LiveRoom& room, const std::string& player) {
  if (!room.seat(player)) throw Error{Code::not_found, "the room has no player with the id '" + player + "'"};
  premises.log.write(Level::info, "admin_acted",
                     {{"action", "remove"}, {"room", room.name()}, {"player", player}});
  room.remove(player, {Reason::removed, "an admin has removed this player"});
}

Page act(const Running& server, const Request& request, std::string_view action) {
  Premises& premises = server.premises;
  const std::string name = argument(request, "room");
  LiveRoom* room = server.rooms.find(name);
  if (!room) {
    const auto& nodes = premises.commons->nodes();
    const auto card = premises.commons->cards().find(name);
    const auto node = card == premises.commons->cards().end()
                          ? nodes.end()
                          : std::ranges::find(nodes, card->second.node, &store::Node::id);
    if (node == nodes.end() || node->id == premises.commons->self())
      throw Error{Code::not_found, "no room named '" + name + "' is loaded"};
    return {409, std::format("The room is on another node. Ask the one at {}\n", node->contact)};
  }
  server.rooms.touch(*room);
  if (action == "input") {
    send_input(premises, *room, argument(request, "type"), request.body);
    return {200, "ok\n"};
  }
  if (action == "remove") {
    remove_player(premises, *room, argument(request, "player"));
    return {200, "ok\n"};
  }
  premises.log.write(Level::info, "admin_acted", {{"action", action}, {"room", name}});
  if (action == "inspect") return inspect(room->world());
  if (action == "pause") premises.host.pause(name);
  if (action == "resume") premises.host.resume(name);
  return {200, "ok\n"};
}

}  // namespace

std::optional<Page> refuse_unless_admin(Premises& premises, const Request& request) {
  const std::string& token = premises.options.admin_token;
  if (token.empty()) return Page{403, "This server has no admin token. Start it with one.\n"};
  if (same_secret(request.bearer, token)) return std::nullopt;
  premises.log.write(Level::warning, "admin_refused", {{"path", request.path}});
  return Page{.status = 401,
              .body = "That is not the admin token. Send it as 'Authorization: Bearer TOKEN'.\n",
              .headers = {{"WWW-Authenticate", "Bearer"}}};
}

Page admin_page(const Running& server, const Request& request) try {
  if (std::optional<Page> refusal = refuse_unless_admin(server.premises, request)) return *std::move(refusal);
  constexpr std::array<std::string_view, 5> actions{"inspect", "pause", "resume", "remove", "input"};
  const std::string_view action = std::string_view{request.path}.substr(std::string_view{"/admin/"}.size());
  if (std::ranges::count(actions, action) == 0)
    return {404, "An admin can inspect, pause, resume, remove and input.\n"};
  const std::string method = action == "inspect" ? "GET" : "POST";
  if (request.method != method)
    return {.status = 405, .body = "Use " + method + ".\n", .headers = {{"Allow", method}}};
  return act(server, request, action);
} catch (const Error& error) {
  const unsigned status = error.code() == Code::not_found     ? 404
                          : error.code() == Code::unavailable ? 503
                                                              : 400;
  return {status, std::format("{}\n", error.what())};
}

}  // namespace orrery::server
