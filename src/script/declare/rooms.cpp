/// Kinds of room, profiles, and what players see.

#include <algorithm>

#include <orrery/host/profiles.hpp>
#include <orrery/host/rooms.hpp>
#include <orrery/host/views.hpp>

#include "script/api/api.hpp"
#include "script/declare/builder.hpp"

namespace orrery::script {
namespace {

void add_room(Builder& builder, const Declaration& declaration) {
  const Options options{builder.loading,
                        declaration.body,
                        title(declaration),
                        {"doc", "capacity", "spectators", "when_empty", "empty_for", "grace", "parameters",
                         "options", "made_by_clients"}};
  RoomKind kind{name_of(declaration), options.text("doc")};
  kind.capacity = options.count("capacity", 1).value_or(kind.capacity);
  kind.spectators = options.count("spectators", 0).value_or(kind.spectators);
  if (const auto choice = options.choice("when_empty", {"erase", "unload", "keep"}))
    kind.when_empty = static_cast<WhenEmpty>(*choice);
  kind.empty_for = Seconds{options.number("empty_for").value_or(kind.empty_for.count())};
  kind.grace = Seconds{options.number("grace").value_or(kind.grace.count())};
  if (declaration.body.find("made_by_clients")) kind.made_by_clients = options.flag("made_by_clients");

  const std::span<const Datum> values = options.entries("parameters");
  const std::vector<const Datum*> open = options.texts("options");
  if (const Named* parameters = builder.program->catalog.parameters) {
    kind.parameters = read_field_values(builder.loading, values, parameters->shape);
    for (const Datum* option : open) {
      builder.loading.attempt(option->spot,
                              [&] { kind.options.push_back(parameters->shape.member(option->text).name); });
    }
  } else if ((!values.empty() || !open.empty()) && !builder.declares("parameters")) {
    fail(title(declaration) +
         " names parameters, and the game has none; declare them with `parameters { … }`");
  }
  add_room_kind(builder.game, std::move(kind));
}

void set_precision(Builder& builder, const Options& options, const Datum& entry) {
  const auto [named, field] = builder.component_field(entry.key, entry.spot);
  if (!named || !options.expect(entry, Datum::Form::number, "the precision of " + entry.key)) return;
  const TypeNotes* known = notes_of(builder.game, *named->own);
  TypeNotes notes = known ? *known : TypeNotes{};
  const auto noted = std::ranges::find(notes.fields, field, &FieldNotes::name);
  (noted == notes.fields.end() ? notes.fields.emplace_back(FieldNotes{field}) : *noted).precision =
      entry.number;
  annotate(builder.game, *named->own, std::move(notes));
}

void add_view(Builder& builder, const Declaration& declaration) {
  const Options options{builder.loading, declaration.body, "view", {"distance", "place", "precision"}};
  for (const Datum& entry : options.entries("precision"))
    builder.loading.attempt(entry.spot, [&] { set_precision(builder, options, entry); });
  const Datum* place = options.get("place", Datum::Form::text);
  const Named* named = place ? builder.type(place->text, Role::component, place->spot) : nullptr;
  if (place && !declaration.body.find("distance")) fail("the view has a `place`, so it needs a `distance`");
  if (const auto distance = options.number("distance"))
    set_view_distance(builder.game, static_cast<float>(*distance), named ? named->own : nullptr);
}

void add_rule(Builder& builder, const Declaration& declaration) {
  if (declaration.name.empty())
    fail(R"(view_rule needs a component, as in view_rule("Card", function(world, player, card) … end))");
  const Callback function = body_function(declaration);
  const Named* named = builder.type(declaration.name, Role::component, declaration.spot);
  if (!named) return;
  const auto sees = [program = builder.program, function](const WorldView& world, Entity player,
                                                          Entity entity) {
    Context context{*program, world, nullptr};
    Machine& machine = context.machine();
    context.focus(entity, entity.bits());
    context.run(function, 1, [&] {
      machine.push(Held::world);
      push_entity(machine, player);
      push_entity(machine, entity);
    });
    return lua_toboolean(machine.lua, 1) != 0;
  };
  add_view_rule(builder.game, {named->own, sees});
}

}  // namespace

void add_rooms(Builder& builder) {
  builder.each({"room"}, [&](const Declaration& declaration) { add_room(builder, declaration); });
  builder.each({"profile"}, [&](const Declaration& declaration) {
    if (const Named* named = builder.type(name_of(declaration), Role::component, declaration.spot))
      add_profile(builder.game, *named->own);
  });
}

void add_views(Builder& builder) {
  builder.each({"view"}, [&](const Declaration& declaration) { add_view(builder, declaration); });
  builder.each({"view_rule"}, [&](const Declaration& declaration) { add_rule(builder, declaration); });
}

}  // namespace orrery::script
