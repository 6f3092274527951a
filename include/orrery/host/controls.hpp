#pragma once

/// How people play a game in a client that knows nothing else of it, such as the server's own page.

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include <orrery/core/world.hpp>
#include <orrery/host/settings.hpp>

namespace orrery {

/// Sets a field to -1, 0 or 1, by which of these keys are held.
struct KeyAxis {
  std::string field;
  std::vector<std::string> negative = {};
  std::vector<std::string> positive = {};
};

/// One way to send an input. Fields that it does not name have their defaults.
struct Control {
  std::string input;
  std::string label = {};  ///< For people. The default is the input's name.
  /// A press of any sends the input. With `text`, the default is Enter. A key is a browser's
  /// `KeyboardEvent.code` or a short name: "w", "1", "left", "shift", "click", "right_click", "pointer".
  std::vector<std::string> keys = {};
  std::vector<Parameter> values = {};
  std::vector<KeyAxis> axes = {};  ///< A change of any sends the input.
  std::string point = {};   ///< A vec3, or a vec2 of x and z, that gets the pointer's place on the ground.
  std::string target = {};  ///< An entity field that gets what is under the pointer.
  std::string text = {};    ///< A text field that the client asks for.
  Seconds every{0};         ///< Above 0, a key that is held sends again this often.
};

/// The number that is shown beside each player's name.
struct ScoreField {
  std::string component;
  std::string field;
};

enum class PlayerCamera : std::uint8_t {
  fixed,   ///< The world's own.
  follow,  ///< It moves with the player's entity.
};

struct Controls {
  std::vector<Control> bindings = {};  ///< With keys by their full names, and values as JSON.
  std::optional<ScoreField> score = {};
  PlayerCamera camera = PlayerCamera::fixed;
};

/// Add the input first. Throws `Code::invalid_argument` unless each field is there and can take its value.
void add_control(Game& game, Control control);
/// Throws `Code::invalid_argument` unless the field is a number, and players see the component.
void set_score(Game& game, const Type& component, std::string field);
template <class T>
void set_score(Game& game, std::string field) {
  set_score(game, detail::component_type<T>(), std::move(field));
}
void set_player_camera(Game& game, PlayerCamera camera);
Controls controls_of(const Game& game);

}  // namespace orrery
