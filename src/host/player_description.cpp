/// What the server's page is told of a game.

#include <cmath>
#include <format>

#include <orrery/core/notes.hpp>
#include <orrery/host/controls.hpp>
#include <orrery/host/rooms.hpp>

#include "core/schema/json_document.hpp"
#include "core/schema/lifecycle.hpp"
#include "host/player_description.hpp"

namespace orrery {
namespace {

std::string text(std::string_view plain) {
  std::string json;
  write_json(json, plain);
  return json;
}

/// The JSON of each item, with commas between.
template <class Items, class Write>
std::string each(const Items& items, Write write) {
  std::string json;
  for (const auto& item : items) json += (json.empty() ? "" : ",") + write(item);
  return json;
}

std::string option_json(const Game& game, const Value& parameters, const std::string& name) {
  const Field& field = parameters.type().field(name);
  const TypeNotes* all = notes_of(game, parameters.type());
  const FieldNotes notes = all && all->field(name) ? *all->field(name) : FieldNotes{};
  std::string json = std::format(R"({{"name":{},"doc":{},"default":{})", text(name), text(notes.doc),
                                 to_json(*field.type, detail::offset_by(parameters.data(), field.offset)));
  if (notes.min && std::isfinite(*notes.min)) json += std::format(R"(,"min":{})", *notes.min);
  if (notes.max && std::isfinite(*notes.max)) json += std::format(R"(,"max":{})", *notes.max);
  if (!field.type->enumerators.empty()) {
    json += std::format(R"(,"choices":[{}])",
                        each(field.type->enumerators, [](const Enumerator& one) { return text(one.name); }));
  }
  return json + "}";
}

std::string kind_json(const Game& game, const RoomKind& kind) {
  std::string options;
  if (const std::optional<Value> parameters = parameter_values(game, kind.parameters))
    options =
        each(kind.options, [&](const std::string& name) { return option_json(game, *parameters, name); });
  return std::format(
      R"({{"name":{},"doc":{},"capacity":{},"spectators":{},"made_by_clients":{},"options":[{}]}})",
      text(kind.name), text(kind.doc), kind.capacity, kind.spectators, kind.made_by_clients, options);
}

std::string axis_json(const KeyAxis& axis) {
  return std::format(R"({{"field":{},"negative":[{}],"positive":[{}]}})", text(axis.field),
                     each(axis.negative, text), each(axis.positive, text));
}

std::string control_json(const Control& control) {
  const auto member = [](const Parameter& value) { return text(value.name) + ":" + value.value; };
  return std::format(R"({{"input":{},"label":{},"keys":[{}],"values":{{{}}},"axes":[{}],)"
                     R"("point":{},"target":{},"text":{},"every":{}}})",
                     text(control.input), text(control.label), each(control.keys, text),
                     each(control.values, member), each(control.axes, axis_json), text(control.point),
                     text(control.target), text(control.text), control.every.count());
}

}  // namespace

std::string describe_for_players(const Game& game) {
  const Controls controls = controls_of(game);
  const std::string score = controls.score
                                ? std::format(R"({{"component":{},"field":{}}})",
                                              text(controls.score->component), text(controls.score->field))
                                : "null";
  return std::format(R"({{"kinds":[{}],"controls":[{}],"score":{},"camera":"{}"}})",
                     each(room_kinds_of(game), [&](const RoomKind& kind) { return kind_json(game, kind); }),
                     each(controls.bindings, control_json), score,
                     controls.camera == PlayerCamera::follow ? "follow" : "fixed");
}

}  // namespace orrery
