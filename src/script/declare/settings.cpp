/// Rates, stages, kinds, and the parts of the engine that a game switches on.

#include <orrery/agents/agents.hpp>
#include <orrery/host/agent_links.hpp>
#include <orrery/host/messages.hpp>
#include <orrery/host/rates.hpp>
#include <orrery/physics/physics.hpp>

#include "core/world/internals.hpp"
#include "script/declare/builder.hpp"
#include "script/declare/kinds.hpp"

namespace orrery::script {
namespace {

constexpr std::size_t max_stages = 1000;

void set_game_rates(Builder& builder, const Declaration& declaration) {
  const Options options{builder.loading, declaration.body, "rates", {"tick", "send", "snapshot"}};
  if (const auto tick = options.number("tick"))
    builder.loading.attempt(options.spot("tick"), [&] { builder.game.set_tick_rate(*tick); });
  Rates rates = rates_of(builder.game);
  if (const auto send = options.number("send")) rates.send = send;
  if (const auto snapshot = options.number("snapshot")) rates.snapshot = snapshot;
  set_rates(builder.game, rates);
}

void switch_on_physics(Builder& builder, const Declaration& declaration) {
  const Options options{builder.loading, declaration.body, "physics", {"gravity", "step_rate"}};
  const std::optional<double> step_rate = options.number("step_rate");
  if (builder.has_physics && step_rate) fail("this game has physics already, so its step_rate is fixed");
  if (!std::exchange(builder.has_physics, true))
    add_physics(builder.game, {static_cast<float>(step_rate.value_or(PhysicsOptions{}.step_rate))});
  if (const Datum* given = declaration.body.find("gravity")) {
    Gravity gravity;
    read_into(builder.loading, *given, Shape{type_of<glm::vec3>(), "the gravity", nullptr, nullptr},
              &gravity.acceleration);
    builder.game.on_start([gravity](World& world) { world.set_resource(gravity); });
  }
}

/// The stage that it is placed by comes first, wherever that is declared.
void add_stage(Builder& builder, const Declaration& declaration, std::set<const Declaration*>& begun) {
  if (!begun.insert(&declaration).second) return;
  if (begun.size() > max_stages) fail("a script has at most 1,000 stages");
  const Options options{builder.loading, declaration.body, title(declaration), {"before", "after"}};
  const std::string before = options.text("before");
  const std::string after = options.text("after");
  if (before.empty() == after.empty()) fail(title(declaration) + " needs either `before` or `after`");
  for (const Declaration* other : builder.loading.declarations()) {
    if (other->word == "stage" && other->name == before + after && !builder.repeats.contains(other))
      builder.loading.attempt(other->spot, [&] { add_stage(builder, *other, begun); });
  }
  before.empty() ? builder.game.stage_after(name_of(declaration), after)
                 : builder.game.stage_before(name_of(declaration), before);
}

std::string option_text(const KindOption& option) {
  const FieldType& field = option.field;
  std::string text = field.type ? describe(*field.type) : option.declared->text;
  if (field.type && field.type->kind == Kind::enumeration)
    text = "one of " + joined(detail::names_of(field.type->enumerators));
  if (field.notes.min) text += ", at least " + number_text(*field.notes.min);
  if (field.notes.max) text += ", at most " + number_text(*field.notes.max);
  if (field.initial && !field.initial->text.empty()) text += ", by default " + shown(*field.initial);
  if (field.required) text += ", required";
  return field.notes.doc.empty() ? text : text + ". " + field.notes.doc;
}

void describe_kind(Builder& builder, const Declaration& declaration) {
  Machine& machine = builder.loading.machine();
  const CustomKind kind = read_kind(builder.loading, declaration);
  machine.push(Held::globals);
  if (machine.get_field(-1, name_of(declaration)) != LUA_TNIL || !declaration.origin.empty())
    fail(title(declaration) +
         " has a name that is taken, or comes from another kind; declare it at a file's top level");
  Article article{"kind", declaration.name, kind.doc};
  KindSummary summary{declaration.name, kind.doc, {}};
  for (const KindOption& option : kind.options) {
    article.details.push_back({option.declared->key, option_text(option)});
    summary.options.push_back({option.declared->key, option.field.type, option.declared->text == "callback",
                               option.field.required, option.field.notes.doc});
  }
  add_article(builder.game, std::move(article));
  builder.program->kinds.push_back(std::move(summary));
  for (const Declaration* use : builder.loading.uses_of_kinds()) {
    if (use->word != declaration.name) continue;
    Article entry{use->word, use->name};
    for (const Datum& option : use->body.entries) {
      option.key == "doc" ? void(entry.doc = option.text)
                          : entry.details.push_back({option.key, shown(option)});
    }
    add_article(builder.game, std::move(entry));
  }
}

/// A game pays each tick only for what its text asks for.
void add_what_is_used(Builder& builder) {
  if (builder.calls({"emit_after", "emit_every"})) add_timers(builder.game);
  if (builder.declares("on_message") ||
      builder.calls({"send_to_world", "publish", "broadcast", "reply", "subscribe", "unsubscribe",
                     "create_world", "move_to_world", "set_alarm"})) {
    add_messages(builder.game);
  }
  const bool has_agents = builder.declares("agent") || builder.declares("system_agent");
  if (builder.declares("work") || builder.program->folder.mentions("start_work") ||
      ((has_agents || builder.calls({"send"})) && builder.program->folder.has_key("world"))) {
    link_agents(builder.game);
  }
}

void refuse_repeats(Builder& builder) {
  std::map<std::pair<std::string, std::string>, Spot> first;
  std::vector<const Declaration*> all = builder.loading.uses_of_kinds();
  all.insert(all.end(), builder.loading.declarations().begin(), builder.loading.declarations().end());
  for (const Declaration* declaration : all) {
    if (declaration->word.starts_with("on_") || declaration->word == "view_rule" ||
        (declaration->word == "scene" && declaration->name.empty()))
      continue;
    const auto [place, is_new] = first.try_emplace({declaration->word, declaration->name}, declaration->spot);
    if (is_new) continue;
    builder.loading.blame(declaration);
    builder.loading.report(declaration->spot, title(*declaration) + " is already declared at " +
                                                  to_string(place->second) + "; rename or drop one");
    builder.repeats.insert(declaration);
  }
  builder.loading.blame(nullptr);
}

}  // namespace

void add_settings(Builder& builder) {
  refuse_repeats(builder);
  builder.has_physics = std::ranges::count(detail::Internals::rules(builder.game)->systems, "physics",
                                           &detail::System::name) > 0;
  builder.each({"kind"}, [&](const Declaration& declaration) { describe_kind(builder, declaration); });
  builder.each({"rates"}, [&](const Declaration& declaration) { set_game_rates(builder, declaration); });
  builder.each({"physics"}, [&](const Declaration& declaration) { switch_on_physics(builder, declaration); });
  builder.loading.attempt({}, [&] { add_what_is_used(builder); });
  builder.each({"agents"}, [&](const Declaration& declaration) {
    const Options options{builder.loading, declaration.body, "agents", {"rounds", "linked"}};
    orrery::add_agents(builder.game, options.count("rounds", 1));
    if (options.flag("linked")) link_agents(builder.game);
  });
  std::set<const Declaration*> begun;
  builder.each({"stage"}, [&](const Declaration& declaration) { add_stage(builder, declaration, begun); });
}

}  // namespace orrery::script
