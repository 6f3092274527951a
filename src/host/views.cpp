#include <orrery/host/views.hpp>

#include <cmath>
#include <format>

#include <orrery/host/players.hpp>
#include <orrery/scene/hierarchy.hpp>

#include "core/schema/kinds.hpp"

namespace orrery {
namespace {

ViewLimits& limits_to_extend(Game& game) {
  if (!game.service<ViewLimits>()) game.provide(std::make_shared<ViewLimits>());
  return *game.service<ViewLimits>();
}

std::size_t floats_in(const Type& type) {
  if (detail::is_fixed_array(type.kind)) return type.length * floats_in(*type.element);
  std::size_t floats = type.kind == Kind::f32 || type.kind == Kind::f64;
  for (const Field& field : type.fields) floats += floats_in(*field.type);
  return floats;
}

}  // namespace

Entity owner_of(const WorldView& world, Entity entity) {
  // Parents that were written directly may form a ring until the next update.
  for (std::size_t left = world.size(); entity && left > 0; --left) {
    if (world.has<PlayerSeat>(entity)) return entity;
    if (const auto* owned = world.try_get<OwnedBy>(entity))
      return world.has<PlayerSeat>(owned->player) ? owned->player : Entity{};
    entity = parent_of(world, entity);
  }
  return {};
}

void set_view_distance(Game& game, float distance, const Type* place) {
  if (!std::isfinite(distance) || distance <= 0) {
    throw Error{Code::invalid_argument,
                std::format("the distance of a view must be above 0, and cannot be {}", distance)};
  }
  if (place && floats_in(*place) < 2) {
    throw Error{Code::invalid_argument,
                describe(*place) + " cannot be an entity's place. Name a component with two or three floats"};
  }
  const Type* own = place ? &game.declare(*place) : nullptr;
  ViewLimits& limits = limits_to_extend(game);
  limits.distance = distance;
  limits.place = own;
}

void add_view_rule(Game& game, ViewRule rule) {
  if (!rule.component || !rule.sees)
    throw Error{Code::invalid_argument, "a view rule needs both a component and a function"};
  rule.component = &game.declare(*rule.component);
  limits_to_extend(game).rules.push_back(std::move(rule));
}

ViewLimits view_limits_of(const Game& game) {
  const auto limits = game.service<ViewLimits>();
  return limits ? *limits : ViewLimits{};
}

}  // namespace orrery
