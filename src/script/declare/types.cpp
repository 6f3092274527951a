/// Components, resources, events, signals, inputs, profiles, parameters, and the records of agents.

#include <algorithm>

#include <orrery/host/players.hpp>
#include <orrery/scene/hierarchy.hpp>

#include "script/api/api.hpp"
#include "script/declare/builder.hpp"

namespace orrery::script {
namespace {

using Form = Datum::Form;

const std::vector<std::string_view> audiences = {"server", "owner", "all"};

class TypeAdder {
 public:
  explicit TypeAdder(Builder& builder) : builder_(builder), loading_(builder.loading) {}

  /// A table that has both the fields and the options.
  const Type* add_plain(const Declaration& declaration, const std::string& name, Role role) {
    std::vector<std::string_view> names{"doc", "was"};
    if (role != Role::signal && role != Role::input) names.emplace_back("seen_by");
    if (role == Role::component) names.insert(names.end(), {"unsaved", "sql_table"});
    Datum settings{.form = declaration.body.form, .spot = declaration.spot, .text = declaration.body.text};
    std::vector<const Datum*> fields;
    for (const Datum& entry : declaration.body.entries) {
      const bool is_type = entry.is(Form::field_type) || entry.is(Form::vector) || entry.is(Form::flawed);
      const bool is_option = std::ranges::count(names, entry.key) > 0 || resembles_one_of(entry, names);
      is_type || !is_option ? fields.push_back(&entry) : settings.entries.push_back(entry);
    }
    if (!declaration.body.items.empty())
      loading_.report(declaration.body.items[0].spot,
                      title(declaration) + " takes its fields by name, as in hp = u16(100)");
    const Options options{loading_, settings, title(declaration), names};
    TypeNotes notes = notes_from(options, role);
    if (notes.seen_by == SeenBy::owner && (role == Role::resource || role == Role::parameters))
      loading_.report(options.spot("seen_by"),
                      title(declaration) + R"( has no owner; use "all" or "server")");
    return add(declaration, name, fields, std::move(notes), options.flag("unsaved"));
  }

  void add_state(const Declaration& agent) {
    // A component of its name will do, which is how a Lua agent gets a state that C++ declares.
    const std::vector<const Type*> known = builder_.game.types();
    if (!agent.body.find("state") && std::ranges::count(known, name_of(agent), &Type::name) > 0) return;
    add_part(agent, name_of(agent), "state", Role::component);
  }

  /// The fields are in one of the declaration's options.
  void add_part(const Declaration& declaration, const std::string& name, std::string_view option, Role role) {
    const Options options{loading_, declaration.body, title(declaration), keys_of(declaration.body),
                          declaration.body.items.size()};
    add(declaration, name, addresses(options.entries(option)), notes_from(options, role), false);
  }

 private:
  /// Its other options are checked with the rest of the declaration.
  static std::vector<std::string_view> keys_of(const Datum& table) {
    std::vector<std::string_view> keys;
    keys.reserve(table.entries.size());
    for (const Datum& entry : table.entries) keys.push_back(entry.key);
    return keys;
  }

  /// `seenby = "all"` is a misspelt option, and `name = "Bob"` a field without a type.
  static bool resembles_one_of(const Datum& entry, const std::vector<std::string_view>& names) {
    return !entry.is(Form::number) && suggest(entry.key, names).starts_with("did");
  }

  static TypeNotes notes_from(const Options& options, Role role) {
    return {role,
            options.text("doc"),
            static_cast<SeenBy>(options.choice("seen_by", audiences).value_or(0)),
            options.text("was"),
            {},
            options.text("sql_table")};
  }

  const Type* add(const Declaration& declaration, const std::string& name,
                  const std::vector<const Datum*>& fields, TypeNotes notes, bool unsaved) {
    loading_.excuse(name);
    if (const auto [first, is_new] = declared_.try_emplace(name, &declaration); !is_new) {
      fail("the name " + quote(name) + " is taken by the " + first->second->word + " at " +
           to_string(first->second->spot) + "; rename one");
    }
    Record record = read_record(loading_, name, fields, declaration.spot, unsaved);
    for (const std::string& label : record.flawed) loading_.excuse(label);
    if (!record.type) return nullptr;
    refuse_conflict(*record.type);
    for (const auto& [inner, inner_notes] : record.inner_records)
      annotate(builder_.game, *inner, inner_notes);
    notes.fields = std::move(record.notes);
    annotate(builder_.game, *record.type, std::move(notes));
    builder_.program->catalog.add(builder_.game, *record.type);
    loading_.withdraw_excuse(name);
    return record.type;
  }

  void refuse_conflict(const Type& type) const {
    for (const Type* known : builder_.game.types()) {
      if (known->name != type.name || builder_.game.knows(type)) continue;
      const bool is_engines = std::ranges::count(engine_types(), known, &EngineType::type) > 0;
      fail((is_engines ? "this game's physics, players or scenes use the engine's "
                       : "the game already has ") +
           describe(*known) + "; use that, or give yours another name");
    }
  }

  Builder& builder_;
  Loading& loading_;
  std::map<std::string, const Declaration*> declared_;
};

bool has_scene_file(const Builder& builder) {
  return std::ranges::any_of(builder.loading.declarations(), [&](const Declaration* declaration) {
    return (declaration->word == "scene" && declaration->body.is(Form::nil)) ||
           (declaration->word == "prefab" && declaration->body.find("scene") &&
            !builder.declares("component", "scene"));
  });
}

/// Those that the engine itself will use in this game, whose names the script therefore cannot take.
void reserve_engine_types(Builder& builder) {
  const bool has_players =
      std::ranges::any_of(std::initializer_list<std::string_view>{"input", "on_join", "on_leave", "on_input",
                                                                  "admin_input", "on_admin_input", "room",
                                                                  "profile", "view", "view_rule", "controls"},
                          [&](std::string_view word) { return builder.declares(word); });
  const bool has_scenes = has_scene_file(builder);
  if (has_players) add_players(builder.game);
  if (has_players || builder.calls({"move_to_world"})) {
    builder.game.declare<Parent>();
    builder.game.declare<Children>();
  }
  for (const EngineType& engine : engine_types()) {
    const bool is_velocity = engine.type == &type_of<Velocity>();
    if ((builder.has_physics && engine.part == EngineType::Part::physics) ||
        (has_scenes && engine.part == EngineType::Part::scene && !is_velocity)) {
      builder.game.declare(*engine.type);
    }
  }
}

void adopt_engine_types(Builder& builder) {
  Game& game = builder.game;
  const Folder& folder = builder.program->folder;
  const std::vector<const Type*> taken = game.types();
  for (const EngineType& engine : engine_types()) {
    if (engine.part != EngineType::Part::physics && folder.mentions(engine.type->name) &&
        std::ranges::count(taken, engine.type->name, &Type::name) == 0) {
      game.declare(*engine.type);
    }
  }
  const bool has_trees = has_scene_file(builder) || builder.calls({"set_parent"}) ||
                         (folder.mentions("Parent") && game.knows(type_of<Parent>())) ||
                         (folder.has_key("children") && !builder.declares("component", "children"));
  if (has_trees) add_hierarchy(game);
  for (const Type* drawing :
       {&type_of<Transform>(), &type_of<Parent>(), &type_of<WorldTransform>(), &type_of<Drawn>()}) {
    const bool is_part_of_trees = drawing != &type_of<Transform>() && drawing != &type_of<Drawn>();
    if (game.knows(*drawing) && (has_trees || !is_part_of_trees)) game.replicate(*drawing);
  }
}

}  // namespace

void add_types(Builder& builder) {
  TypeAdder adder{builder};
  const auto add_all = [&](std::string_view word, Role role) {
    builder.each({word}, [&](const Declaration& declaration) {
      adder.add_plain(declaration, name_of(declaration), role);
    });
  };
  builder.loading.attempt({}, [&] { reserve_engine_types(builder); });
  add_all("component", Role::component);
  add_all("event", Role::event);
  add_all("signal", Role::signal);
  add_all("input", Role::input);
  add_all("admin_input", Role::input);
  builder.each({"profile"}, [&](const Declaration& declaration) {
    if (!declaration.body.is(Form::nil)) adder.add_plain(declaration, name_of(declaration), Role::component);
  });
  builder.each({"resource"}, [&](const Declaration& declaration) {
    if (const Type* type = adder.add_plain(declaration, name_of(declaration), Role::resource))
      builder.game.on_start([type](World& world) { world.set_resource(Value{*type}); });
  });
  builder.each({"parameters"}, [&](const Declaration& declaration) {
    const std::string name = declaration.name.empty() ? "Parameters" : declaration.name;
    if (const Type* type = adder.add_plain(declaration, name, Role::parameters))
      builder.game.parameters(*type);
  });
  builder.each({"agent", "system_agent"},
               [&](const Declaration& declaration) { adder.add_state(declaration); });
  builder.each({"action"}, [&](const Declaration& declaration) {
    if (declaration.body.find("parameters"))
      adder.add_part(declaration, parameters_type_name(name_of(declaration)), "parameters", Role::action);
  });
  builder.each({"work"}, [&](const Declaration& declaration) {
    adder.add_part(declaration, name_of(declaration), "request", Role::signal);
  });
  builder.loading.attempt({}, [&] { adopt_engine_types(builder); });

  Catalog& catalog = builder.program->catalog;
  catalog.complete(builder.game, builder.has_physics);
  if (const auto parameters = parameter_values(builder.game, {}))
    catalog.parameters = catalog.find(parameters->type().name);
}

}  // namespace orrery::script
