#include "host/mover.hpp"

#include <orrery/host/profiles.hpp>
#include <orrery/scene/assets.hpp>

#include "core/schema/type_list.hpp"
#include "host/delivery.hpp"
#include "host/player_command.hpp"

namespace orrery::detail {

/// `Carrier` has a value's `type`, `shape` and `body`. One that the old game does not know stays as it is.
template <class Carrier>
void Mover::convert_body(const Game& old_game, Carrier& carrier) {
  const Type* old = type_named(old_game.types(), carrier.type);
  const Type* type = old && old->shape == carrier.shape ? migration_.successor(*old) : nullptr;
  if (!type || type == old) return;
  carrier.body = body_of(migration_.convert(read_body(*old, carrier.body), *type));
  carrier.type = type->name;
  carrier.shape = type->shape;
}

template <class T>
std::optional<T> Mover::read_as(const Value& input) {
  if (input.type().name != type_of<T>().name) return std::nullopt;
  return migration_.convert(input, type_of<T>()).template as<T>();
}

World Mover::finish(const Game& old_game, World world) {
  hold_assets(old_game, world);
  const Outbox* outbox = takes_messages(game_) ? world.try_resource<Outbox>() : nullptr;
  if (outbox && !outbox->messages.empty()) {
    world.patch_resource([&](Outbox& own) {
      for (Message& message : own.messages) convert_body(old_game, message);
    });
  }
  return world;
}

/// An id that came from a store holds nothing, and only the old game's `Assets` knows its file.
void Mover::hold_assets(const Game& old_game, World& world) {
  const std::shared_ptr<Assets> assets = old_game.service<Assets>();
  if (!assets) return;
  if (!game_.service<Assets>()) game_.provide(assets);
  try {
    if (game_.service<Assets>() != assets) assets->hold(world);
  } catch (const Error&) {  // NOLINT(bugprone-empty-catch)
    // It was missing before, and its user will say so.
  }
}

Waiting Mover::convert(const Game& old_game, Waiting waiting) {
  for (const Value& input : std::exchange(waiting.inputs, {})) {
    if (std::optional<Value> converted = convert_input(old_game, input))
      waiting.inputs.push_back(*std::move(converted));
  }
  for (Alarm& alarm : waiting.alarms) convert_body(old_game, alarm.message);
  return waiting;
}

Message Mover::convert(const Game& old_game, Message message) {
  convert_body(old_game, message);
  return message;
}

std::optional<Value> Mover::convert_input(const Game& old_game, const Value& input) {
  if (auto delivery = read_as<BusDelivery>(input)) {
    convert_body(old_game, delivery->message);
    return Value::of(*delivery);
  }
  if (auto command = read_as<PlayerCommand>(input)) {
    try {
      convert_body(old_game, *command);
      if (command->kind == PlayerCommand::Kind::join || command->kind == PlayerCommand::Kind::connect) {
        const Bytes profile = migrate_profile(game_, std::as_bytes(std::span{command->body}), loss_);
        const auto* bytes = reinterpret_cast<const std::uint8_t*>(profile.data());
        command->body.assign(bytes, bytes + profile.size());
      }
    } catch (const Error&) {  // NOLINT(bugprone-empty-catch)
      // A player cannot hold up a reload. The tick refuses it.
    }
    return Value::of(*command);
  }
  if (const Type* type = migration_.successor(input.type())) return migration_.convert(input, *type);
  if (loss_ == DataLoss::refuse) {
    throw Error{Code::type_conflict,
                "it has no " + input.type().name + ", and one waits as an input. Step the world first"};
  }
  dropped_inputs_.insert(input.type().name);
  return std::nullopt;
}

std::vector<MigrationChange> Mover::changes() const {
  std::vector<MigrationChange> all = migration_.changes();
  for (const std::string& name : dropped_inputs_)
    all.push_back({MigrationChange::Kind::dropped, "each " + name + " that waited as an input"});
  return all;
}

}  // namespace orrery::detail
