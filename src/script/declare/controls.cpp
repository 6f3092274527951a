/// Keys, the pointer, the score and the camera.

#include <algorithm>

#include <orrery/host/controls.hpp>
#include <orrery/host/players.hpp>

#include "host/key_codes.hpp"
#include "script/declare/builder.hpp"

namespace orrery::script {
namespace {

using Form = Datum::Form;

std::vector<std::string> keys_at(Loading& loading, const Options& options, std::string_view name) {
  std::vector<std::string> codes;
  for (const Datum* key : options.texts(name))
    loading.attempt(key->spot, [&] { codes.push_back(key_code(key->text)); });
  return codes;
}

void add_binding(Builder& builder, const Datum& binding) {
  Loading& loading = builder.loading;
  if (binding.is(Form::flawed)) return;
  if (!binding.is(Form::table) || binding.items.empty() || !binding.items[0].is(Form::text))
    fail(R"(a control is a table that starts with an input's name, as in { "Jump", keys = "space" })");
  const std::size_t earlier_mistakes = loading.mistakes().size();
  Control control{binding.items[0].text};
  const Options options{loading,
                        binding,
                        "the control of " + quote(control.input),
                        {"label", "keys", "values", "axes", "point", "target", "text", "every"},
                        1};
  control.label = options.text("label");
  control.keys = keys_at(loading, options, "keys");
  for (const Datum& axis : options.entries("axes")) {
    const Options sides{loading, axis, "the axis " + quote(axis.key), {"negative", "positive"}};
    control.axes.push_back(
        {axis.key, keys_at(loading, sides, "negative"), keys_at(loading, sides, "positive")});
  }
  control.point = options.text("point");
  control.target = options.text("target");
  control.text = options.text("text");
  control.every = Seconds{options.number("every").value_or(0)};

  const Named* input = builder.type(control.input, Role::input, binding.spot);
  if (!input) return;
  control.values = read_field_values(loading, options.entries("values"), input->shape);
  const std::vector<const Type*> taken = input_types_of(builder.game);
  if (builder.declares("input", control.input) && std::ranges::count(taken, input->own) == 0) {
    if (builder.declares("on_input", control.input)) return;  // Its hook has a mistake.
    fail("no rule takes the input " + quote(control.input) + "; add on_input(\"" + control.input + "\", …)");
  }
  // What a mistake has left out of it would be reported as another.
  if (loading.mistakes().size() == earlier_mistakes) add_control(builder.game, std::move(control));
}

}  // namespace

void add_controls(Builder& builder) {
  builder.each({"controls"}, [&](const Declaration& declaration) {
    const Datum& body = declaration.body;
    const Options options{builder.loading, body, "controls", {"score", "camera"}, body.items.size()};
    for (const Datum& binding : body.items)
      builder.loading.attempt(binding.spot, [&] { add_binding(builder, binding); });
    if (const auto camera = options.choice("camera", {"fixed", "follow"}))
      set_player_camera(builder.game, static_cast<PlayerCamera>(*camera));
    if (const Datum* score = options.get("score", Form::text)) {
      const auto [named, field] = builder.component_field(score->text, score->spot);
      if (named) builder.loading.attempt(score->spot, [&] { set_score(builder.game, *named->own, field); });
    }
  });
}

}  // namespace orrery::script
