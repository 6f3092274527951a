#include <orrery/host/controls.hpp>

#include <algorithm>
#include <format>
#include <set>

#include <orrery/core/notes.hpp>

#include "core/schema/json.hpp"
#include "core/schema/kinds.hpp"
#include "core/schema/names.hpp"
#include "core/schema/type_list.hpp"
#include "host/key_codes.hpp"
#include "host/player_hooks.hpp"

namespace orrery {

using namespace detail;

namespace {

constexpr Seconds shortest_repeat{0.02};
constexpr Seconds longest_repeat{60};

Controls& controls_to_extend(Game& game) {
  if (!game.service<Controls>()) game.provide(std::make_shared<Controls>());
  return *game.service<Controls>();
}

[[noreturn]] void refuse(const std::string& why) { throw Error{Code::invalid_argument, why}; }

bool is_float(const Type& type) { return type.kind == Kind::f32 || type.kind == Kind::f64; }
bool is_signed(const Type& type) {
  return is_float(type) || (type.kind >= Kind::i8 && type.kind <= Kind::i64);
}

/// Checks a control against its input, and spells its keys and values in the one way that clients know.
class Binder {
 public:
  Binder(const Game& game, const Type& input) : game_(game), input_(input), sent_(input) {}

  void bind(Control& control) {
    if (control.label.empty()) control.label = control.input;
    if (control.keys.empty() && !control.text.empty()) control.keys = {"Enter"};
    if (control.keys.empty() && control.axes.empty()) refuse("nothing sends it. Give it keys or axes");
    spell(control.keys);
    for (Parameter& value : control.values) {
      const Field& field = claim(value.name);
      set(field, value.value);
      value.value = to_json(*field.type, offset_by(sent_.data(), field.offset));
    }
    for (KeyAxis& axis : control.axes) bind(axis);
    claim_as("point", control.point, "a vec2 or a vec3", [](const Type& type) {
      return type.kind == Kind::vector && is_float(*type.element) && (type.length == 2 || type.length == 3);
    });
    claim_as("target", control.target, "an entity",
             [](const Type& type) { return type.kind == Kind::entity; });
    claim_as("text", control.text, "text", [](const Type& type) { return type.kind == Kind::text; });
    if (control.every == Seconds{}) return;
    if (control.keys.empty()) refuse("only keys repeat, and it has none");
    if (control.every.count() >= shortest_repeat.count() && control.every <= longest_repeat) return;
    refuse(std::format("it can repeat every {} to {} seconds, and not every {}", shortest_repeat.count(),
                       longest_repeat.count(), control.every.count()));
  }

 private:
  static void spell(std::vector<std::string>& keys) {
    std::vector<std::string> codes;
    for (const std::string& key : keys) {
      std::string code = key_code(key);
      if (std::ranges::count(codes, code) == 0) codes.push_back(std::move(code));
    }
    keys = std::move(codes);
  }

  void bind(KeyAxis& axis) {
    if (axis.negative.empty() && axis.positive.empty())
      refuse("the axis " + quote(axis.field) + " has no keys. Give it some");
    const Field& field = claim(axis.field);
    if (!is_signed(*field.type))
      refuse(
          std::format("the axis {} must be a signed number, and is {}", quote(field.name), field.type->name));
    spell(axis.negative);
    spell(axis.positive);
    if (std::ranges::count(axis.negative, "Pointer") + std::ranges::count(axis.positive, "Pointer") > 0)
      refuse("the pointer cannot be held, so it cannot be on an axis. Give it as a key, with a point");
    if (const auto both = std::ranges::find_first_of(axis.negative, axis.positive);
        both != axis.negative.end())
      refuse(quote(*both) + " is on both sides of the axis " + quote(axis.field) + ". Give it one");
    if (!axis.negative.empty()) set(field, "-1");
    if (!axis.positive.empty()) set(field, "1");
    set(field, "0");
  }

  const Field& claim(const std::string& name) {
    const Field& field = input_.field(name);
    if (!claimed_.insert(name).second) refuse("it sets " + quote(name) + " twice. Set it once");
    return field;
  }

  void claim_as(std::string_view use, const std::string& name, std::string_view wanted,
                bool (*fits)(const Type&)) {
    if (name.empty()) return;
    const Type& type = *claim(name).type;
    if (!fits(type))
      refuse(std::format("its {} {} must be {}, and is {}", use, quote(name), wanted, type.name));
  }

  void set(const Field& field, std::string_view value) {
    set_typed_field(input_, sent_.data(), field.name, value);
    require_acceptable(game_, sent_);
  }

  const Game& game_;
  const Type& input_;
  Value sent_;
  std::set<std::string> claimed_;
};

std::string joined(const std::vector<std::string>& keys) {
  std::string list;
  for (const std::string& key : keys) list += (list.empty() ? "" : ", ") + key;
  return list.empty() ? "no key" : list;
}

/// An input has one article, with all its controls.
Article article_on(const std::string& input, const std::vector<Control>& controls) {
  Article article{"controls", input};
  for (const Control& control : controls) {
    if (control.input != input) continue;
    std::string text = control.keys.empty() ? "" : joined(control.keys);
    const auto say = [&](const std::string& part) { text += (text.empty() ? "" : "; ") + part; };
    for (const KeyAxis& axis : control.axes)
      say(std::format("{} from {} to {}", axis.field, joined(axis.negative), joined(axis.positive)));
    for (const Parameter& value : control.values) say(value.name + " = " + value.value);
    if (!control.point.empty()) say(control.point + " is the pointer's place");
    if (!control.target.empty()) say(control.target + " is what is under the pointer");
    if (!control.text.empty()) say(control.text + " is typed");
    if (control.every > Seconds{}) say(std::format("every {} s while held", control.every.count()));
    article.details.push_back({control.label, text});
  }
  return article;
}

}  // namespace

void add_control(Game& game, Control control) {
  const std::vector<const Type*> inputs = input_types_of(game);
  try {
    const Type* input = type_named(inputs, control.input);
    if (!input) refuse("players have no such input; " + suggest(control.input, names_of(inputs)));
    Binder{game, *input}.bind(control);
  } catch (const Error& error) {
    refuse("the control of " + quote(control.input) + ": " + error.what());
  }
  std::vector<Control>& bindings = controls_to_extend(game).bindings;
  bindings.push_back(std::move(control));
  add_article(game, article_on(bindings.back().input, bindings));
}

void set_score(Game& game, const Type& component, std::string field) try {
  const Type& type = *component.field(field).type;
  if (!is_integer(type.kind) && !is_float(type))
    refuse(std::format("{}.{} must be a number, and is {}", component.name, field, type.name));
  const TypeNotes* notes = notes_of(game, game.declare(component));
  if (!type_named(game.replicated(), component.name) && (!notes || notes->seen_by == SeenBy::server))
    refuse("no player sees " + component.name + ". Let all see it, with seen_by");
  controls_to_extend(game).score = {component.name, std::move(field)};
} catch (const Error& error) {
  refuse(std::string{"the score: "} + error.what());
}

void set_player_camera(Game& game, PlayerCamera camera) { controls_to_extend(game).camera = camera; }

Controls controls_of(const Game& game) {
  const auto controls = game.service<Controls>();
  return controls ? *controls : Controls{};
}

}  // namespace orrery
