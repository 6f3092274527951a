/// The start, players, measures and endings.

#include <algorithm>

#include <orrery/host/measures.hpp>
#include <orrery/host/players.hpp>

#include "scene/already_started.hpp"
#include "script/api/api.hpp"
#include "script/declare/builder.hpp"

namespace orrery::script {
namespace {

/// Tells the random streams of hooks apart, by their word and their place among those of that word.
std::string stream_name(const Declaration& hook, std::map<std::string, int>& counts) {
  const std::string name = hook.word + " " + hook.name;
  return name + " " + std::to_string(++counts[name]);
}

Callback nameless_function(const Declaration& hook) {
  if (!hook.name.empty()) fail(hook.word + " takes only a function");
  return body_function(hook);
}

std::function<void(World&, Entity)> player_hook(Builder& builder, const Declaration& hook,
                                                const std::string& stream) {
  return [program = builder.program, function = nameless_function(hook), stream,
          joins = hook.word == "on_join"](World& world, Entity player) {
    Context context{*program, world, tick_of(world), world.random(stream)};
    if (joins) context.set_up(player);
    context.focus(player, player.bits());
    context.run(function, 0, [&] {
      context.machine().push(Held::world);
      push_entity(context.machine(), player);
    });
  };
}

void add_input_hook(Builder& builder, const Declaration& hook, const std::string& stream) {
  const Callback function = body_function(hook);
  const Named* named = builder.type(name_of(hook), Role::input, hook.spot);
  if (!named) return;
  if (builder.declares("admin_input", hook.name))
    fail(quote(hook.name) + " is an admin_input, which no player may send; use on_admin_input");
  builder.check_fields(function, 2, named->shape);
  on_input(builder.game, *named->own,
           [=, program = builder.program](World& world, Entity player, const void* input) {
             const auto* seat = world.try_get<PlayerSeat>(player);
             Context context{*program, world, tick_of(world),
                             world.random(stream).keyed(seat ? seat->last_input : 0)};
             Machine& machine = context.machine();
             context.focus(player, player.bits());
             context.run(function, 1, [&] {
               machine.push(Held::world);
               push_entity(machine, player);
               push_given(machine, *named, input);
             });
             Refusal refusal;
             if (lua_type(machine.lua, 1) == LUA_TSTRING) refusal = machine.view(1);
             if (lua_isboolean(machine.lua, 1) && !lua_toboolean(machine.lua, 1))
               refusal = "the game's rules refuse it";
             return refusal;
           });
}

void add_admin_hook(Builder& builder, const Declaration& hook, const std::string& stream) {
  const Callback function = body_function(hook);
  const Named* named = builder.type(name_of(hook), Role::input, hook.spot);
  if (!named) return;
  if (builder.declares("input", hook.name))
    fail(quote(hook.name) + " is an input of players; declare it with admin_input, or use on_input");
  builder.check_fields(function, 1, named->shape);
  on_admin_input(builder.game, *named->own, [=, program = builder.program](World& world, const void* input) {
    Context context{*program, world, tick_of(world), world.random(stream)};
    context.run(function, 0, [&] {
      context.machine().push(Held::world);
      push_given(context.machine(), *named, input);
    });
  });
}

/// Other engines call a global such as `on_update` by its name.
void warn_of_uncalled_hooks(Builder& builder) {
  const Folder& folder = builder.program->folder;
  std::map<std::string_view, std::vector<Spot>> mentions;
  for (const Source& source : folder.sources()) {
    for (const Node& node : source.syntax.nodes) {
      if (node.form == Node::Form::global && node.text.starts_with("on_"))
        mentions[node.text].push_back({&source, node.line});
    }
  }
  for (const auto& [name, spots] : mentions) {
    if (spots.size() > 1 || !spots[0].source->syntax.globals_set.contains(name)) continue;
    builder.script.warnings.push_back(
        {folder.shown(spots[0].source->name), spots[0].line,
         "nothing calls " + quote(name) +
             "; give a function to a hook or a system, as in on_start(function(world) … end)"});
  }
}

/// A function, or a table with one and its `doc`.
std::pair<Callback, std::string> read_gauge(Builder& builder, const Declaration& declaration,
                                            std::string_view option) {
  name_of(declaration);
  if (!declaration.body.is(Datum::Form::table)) return {body_function(declaration), ""};
  const Options options{builder.loading, declaration.body, title(declaration), {option, "doc"}};
  if (!declaration.body.find(option))
    fail(title(declaration) + " needs `" + std::string{option} + " = function(world) … end`");
  return {options.function(option), options.text("doc")};
}

}  // namespace

void add_hooks(Builder& builder) {
  Game& game = builder.game;
  std::map<std::string, int> counts;
  std::vector<std::function<void(World&)>> starts;
  builder.each({"scene", "on_start"}, [&](const Declaration& hook) {
    if (hook.word == "scene") return starts.push_back(read_scene(builder, hook));
    starts.emplace_back([program = builder.program, function = nameless_function(hook),
                         stream = stream_name(hook, counts)](World& world) {
      if (detail::is_already_started(world)) return;
      Context context{*program, world, tick_of(world), world.random(stream)};
      context.set_up_world();
      context.run(function, 0, [&] { context.machine().push(Held::world); });
    });
  });
  for (auto& start : starts) game.on_start(std::move(start));
  builder.each({"on_join"}, [&](const Declaration& hook) {
    on_join(game, player_hook(builder, hook, stream_name(hook, counts)));
  });
  builder.each({"on_leave"}, [&](const Declaration& hook) {
    on_leave(game, player_hook(builder, hook, stream_name(hook, counts)));
  });
  builder.each({"on_input"},
               [&](const Declaration& hook) { add_input_hook(builder, hook, stream_name(hook, counts)); });
  builder.each({"on_admin_input"},
               [&](const Declaration& hook) { add_admin_hook(builder, hook, stream_name(hook, counts)); });
  builder.each({"input", "admin_input"}, [&](const Declaration& input) {
    const auto taken = input.word == "input" ? input_types_of(game) : admin_input_types_of(game);
    if (std::ranges::count(taken, input.name, &Type::name) > 0) return;
    builder.script.warnings.push_back(
        {builder.program->folder.shown(input.spot.source->name), input.spot.line,
         "no rule takes the " + title(input) + "; add on_" + input.word + "(\"" + input.name + "\", …)"});
  });
  warn_of_uncalled_hooks(builder);
}

void add_measures(Builder& builder) {
  builder.each({"measure"}, [&](const Declaration& declaration) {
    const auto [function, doc] = read_gauge(builder, declaration, "read");
    const auto read = [program = builder.program, function](const WorldView& world) {
      Context context{*program, world, nullptr};
      Machine& machine = context.machine();
      context.run(function, 1, [&] { machine.push(Held::world); });
      context.read_results(function, [&] {
        if (!machine.absent(1) && lua_type(machine.lua, 1) != LUA_TNUMBER)
          machine.refuse(1, "a measure", "a number or nil");
      });
      return machine.absent(1) ? std::numeric_limits<double>::quiet_NaN() : lua_tonumber(machine.lua, 1);
    };
    add_measure(builder.game, {declaration.name, read, doc});
    add_article(builder.game, {"measure", declaration.name, doc});
  });
  builder.each({"ending"}, [&](const Declaration& declaration) {
    const auto [function, doc] = read_gauge(builder, declaration, "when");
    const auto reached = [program = builder.program, function](const WorldView& world) {
      Context context{*program, world, nullptr};
      context.run(function, 1, [&] { context.machine().push(Held::world); });
      return lua_toboolean(context.machine().lua, 1) != 0;
    };
    add_ending(builder.game, {declaration.name, reached});
    add_article(builder.game, {"ending", declaration.name, doc});
  });
}

}  // namespace orrery::script
