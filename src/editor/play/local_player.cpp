#include "editor/play/local_player.hpp"

#include <algorithm>
#include <format>
#include <utility>

#include <orrery/host/players.hpp>
#include <orrery/scene/transforms.hpp>

#include "core/schema/json.hpp"
#include "host/player_hooks.hpp"
#include "scene/framing.hpp"

namespace orrery::editor {
namespace {

bool lists(const std::vector<std::string>& keys, std::string_view key) {
  return std::ranges::find(keys, key) != keys.end();
}

}  // namespace

LocalPlayer::LocalPlayer(const Game& game)
    : controls_{controls_of(game)},
      joins_{game.service<detail::PlayerHooks>() != nullptr},
      seconds_unsent_(controls_.bindings.size()) {}

bool LocalPlayer::binds(std::string_view key) const {
  const auto on_axis = [&](const KeyAxis& axis) {
    return lists(axis.negative, key) || lists(axis.positive, key);
  };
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

std::optional<Camera> LocalPlayer::camera(const WorldView& world) const try {
  if (controls_.bindings.empty() || !scene::has_camera(world)) return std::nullopt;
  Camera camera = active_camera(world);
  const Entity player =
      joins_ && controls_.camera == PlayerCamera::follow ? find_player(world, id) : Entity{};
  if (!player || !world.has<Transform>(player)) return camera;
  const glm::vec3 place = world_matrix(world, player)[3];
  camera.eye += place - camera.target;
  camera.target = place;
  return camera;
} catch (const Error&) {
  return std::nullopt;  // The renderer reports what is wrong with the world.
}

std::optional<std::string> LocalPlayer::score(const WorldView& world) const {
  const Entity player = joins_ && controls_.score ? find_player(world, id) : Entity{};
  if (!player) return std::nullopt;
  for (const Type* type : world.types_of(player)) {
    if (type->name != controls_.score->component) continue;
    for (const Field& field : type->fields) {
      if (field.name == controls_.score->field)
        return to_json(*field.type, static_cast<const std::byte*>(world.get(player, *type)) + field.offset);
    }
  }
  return std::nullopt;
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

std::optional<Value> LocalPlayer::input(const Game& game, const Control& control,
                                        const std::string& text) const {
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
    unsent = control.every > Seconds{} && is_held(control) ? unsent + dt : 0;
    const bool repeats = unsent > 0 && unsent + dt / 2 >= control.every.count();
    if (!due.contains(at) && !repeats && std::ranges::equal(directions, told)) continue;
    if (!send(control, {})) continue;
    unsent = 0;
    std::ranges::copy(directions, told.begin());
  }
  for (const auto& [at, text] : std::exchange(answers_, {})) send(controls_.bindings[at], text);
  return inputs;
}

}  // namespace orrery::editor
