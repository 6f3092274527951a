#include "editor/play/local_player.hpp"

#include <algorithm>
#include <cmath>
#include <format>
#include <utility>

#include <glm/geometric.hpp>

#include <orrery/host/players.hpp>

#include "core/schema/json.hpp"
#include "host/player_hooks.hpp"

namespace orrery::editor {
namespace {

bool lists(const std::vector<std::string>& keys, std::string_view key) {
  return std::ranges::find(keys, key) != keys.end();
}

}  // namespace

std::optional<glm::vec3> ground_at(const Camera& camera, glm::vec2 point, glm::vec2 view_size) {
  const glm::vec3 ahead = glm::normalize(camera.target - camera.eye);
  const glm::vec3 level = glm::cross(ahead, glm::vec3{0, 1, 0});
  const glm::vec3 right = glm::length(level) > 1e-4F ? glm::normalize(level) : glm::vec3{1, 0, 0};
  const glm::vec2 off_centre = (point - view_size / 2.0F) / view_size.y;
  const glm::vec3 aside = off_centre.x * right - off_centre.y * glm::cross(right, ahead);
  const float spread = camera.orthographic_height > 0 ? 0 : 2 * std::tan(glm::radians(camera.fov_degrees) / 2);
  const glm::vec3 from = camera.eye + aside * camera.orthographic_height;
  const glm::vec3 way = ahead + aside * spread;
  const float distance = -from.y / way.y;
  if (!std::isfinite(distance) || distance < 0) return std::nullopt;
  return glm::vec3{from.x + distance * way.x, 0, from.z + distance * way.z};
}

LocalPlayer::LocalPlayer(const Game& game)
    : controls_{controls_of(game)},
      joins_{game.service<detail::PlayerHooks>() != nullptr},
      seconds_unsent_(controls_.bindings.size()) {}

bool LocalPlayer::binds(std::string_view key) const {
  const auto on_axis = [&](const KeyAxis& axis) { return lists(axis.negative, key) || lists(axis.positive, key); };
  return std::ranges::any_of(controls_.bindings, [&](const Control& control) {
    return lists(control.keys, key) || std::ranges::any_of(control.axes, on_axis);
  });
}

bool LocalPlayer::needs_target() const {
  for (std::size_t at = 0; at < controls_.bindings.size(); ++at) {
    const Control& control = controls_.bindings[at];
    if (!control.target.empty() && (due_.contains(at) || is_held(control) || asking_ == at)) return true;
  }
  return false;
}

void LocalPlayer::set_key(const std::string& key, bool is_down) {
  if (!is_down) {
    held_.erase(key);
    return;
  }
  if (!held_.insert(key).second) return;
  for (std::size_t at = 0; at < controls_.bindings.size(); ++at) {
    const Control& control = controls_.bindings[at];
    if (!lists(control.keys, key)) continue;
    if (control.text.empty()) {
      due_.insert(at);
    } else {
      asking_ = at;
    }
  }
  if (asking_) release_all();
}

void LocalPlayer::note_pointer_moved() {
  set_key("Pointer", true);
  set_key("Pointer", false);
}

void LocalPlayer::answer(std::string text) {
  if (asking_ && !text.empty()) answers_.emplace_back(*asking_, std::move(text));
  asking_.reset();
}

int LocalPlayer::direction(const KeyAxis& axis) const {
  const auto pull = [&](const std::vector<std::string>& keys) {
    return std::ranges::find_first_of(keys, held_) != keys.end() ? 1 : 0;
  };
  return pull(axis.positive) - pull(axis.negative);
}

bool LocalPlayer::is_held(const Control& control) const {
  return std::ranges::find_first_of(control.keys, held_) != control.keys.end() ||
         std::ranges::any_of(control.axes, [&](const KeyAxis& axis) { return direction(axis) != 0; });
}

std::optional<Value> LocalPlayer::input(const Game& game, const Control& control, const std::string& text) const {
  const Type& type = game.type(control.input);
  Value value{type};
  const auto set = [&](const std::string& field, const std::string& json) {
    detail::set_typed_field(type, value.data(), field, json);
  };
  for (const Parameter& fixed : control.values) set(fixed.name, fixed.value);
  for (const KeyAxis& axis : control.axes) set(axis.field, std::to_string(direction(axis)));
  if (!control.text.empty()) set(control.text, to_json(text));
  if (!control.target.empty()) set(control.target, to_json(aim_.target));
  if (control.point.empty()) return value;
  if (!aim_.ground) return std::nullopt;
  const glm::vec3 place = *aim_.ground;
  const bool is_flat = type.field(control.point).type->length == 2;
  set(control.point, is_flat ? std::format("[{}, {}]", place.x, place.z) : to_json(place));
  return value;
}

std::vector<Value> LocalPlayer::inputs(const WorldView& world, std::vector<int>& axes) {
  std::vector<Value> inputs;
  if (!joins_) return inputs;
  if (!find_player(world, id)) {
    inputs.push_back(player_joins(std::string{id}, "You"));
    axes.clear();
  }
  const auto send = [&](const Control& control, const std::string& text) {
    const std::optional<Value> value = input(world.game(), control, text);
    if (value) inputs.push_back(player_sends(std::string{id}, *value));
    return value.has_value();
  };

  const std::set<std::size_t> due = std::exchange(due_, {});
  const double dt = 1 / world.tick_rate();
  std::size_t first_axis = 0;
  for (std::size_t at = 0; at < controls_.bindings.size(); ++at) {
    const Control& control = controls_.bindings[at];
    std::vector<int> directions;
    directions.reserve(control.axes.size());
    for (const KeyAxis& axis : control.axes) directions.push_back(direction(axis));
    axes.resize(std::max(axes.size(), first_axis + directions.size()));
    const std::span told = std::span{axes}.subspan(first_axis, directions.size());
    first_axis += directions.size();

    double& unsent = seconds_unsent_[at];
    unsent = control.repeat > Seconds{} && is_held(control) ? unsent + dt : 0;
    const bool repeats = unsent > 0 && unsent + dt / 2 >= control.repeat.count();
    if (!due.contains(at) && !repeats && std::ranges::equal(directions, told)) continue;
    if (!send(control, {})) continue;
    unsent = 0;
    std::ranges::copy(directions, told.begin());
  }
  for (const auto& [at, text] : std::exchange(answers_, {})) send(controls_.bindings[at], text);
  return inputs;
}

}  // namespace orrery::editor
