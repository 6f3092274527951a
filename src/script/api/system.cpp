#include "script/api/system.hpp"

#include <orrery/host/messages.hpp>

#include "core/schema/lifecycle.hpp"
#include "core/world/internals.hpp"
#include "script/api/api.hpp"
#include "script/kernel/kernel.hpp"
#include "script/program.hpp"

namespace orrery::script {
namespace {

using detail::Batch;
using detail::Use;

constexpr std::uint8_t world_slot = 0;
constexpr std::uint8_t random_slot = 1;
constexpr std::uint8_t first_events_slot = 2;

struct Envelope {
  std::string from;
  std::string to;
  std::uint64_t number;
  std::uint64_t reply_to;
};

/// One tick of a system. It takes a machine only once it has a function to call.
class Turn {
 public:
  Turn(const ScriptSystem& system, const Batch& batch)
      : system_(system), batch_(batch), world_(*static_cast<World*>(batch.slots[world_slot])) {}

  void take() {
    for (std::size_t slot = first_events_slot; const ScriptSystem::Handler& handler : system_.handlers) {
      const auto& events = *static_cast<const detail::EventSpan*>(batch_.slots[slot++]);
      for (std::size_t at = 0; at < events.size; ++at) {
        handler.from_bus ? receive(handler, static_cast<const Message*>(events.data)[at])
                         : handle(handler, detail::offset_by(events.data, at * handler.type->own->size));
      }
    }
    if (system_.run) {
      Context& context = begin_call({});
      context.run(system_.run, 0, [&] {
        context.machine().push(Held::world);
        context.push_tick();
      });
    }
    if (system_.each) visit_entities();
  }

 private:
  Context& begin_call(Entity entity) {
    if (!context_) context_.emplace(*system_.program, world_, batch_.tick, batch_.random);
    context_->machine().allow(system_.program->limits.steps_per_entity);
    context_->focus(entity, entity ? entity.bits() : calls_++);
    return *context_;
  }

  void handle(const ScriptSystem::Handler& handler, const void* event) {
    Context& context = begin_call({});
    context.run(handler.function, 0, [&] {
      context.machine().push(Held::world);
      push_given(context.machine(), *handler.type, event);
      context.push_tick();
    });
  }

  void receive(const ScriptSystem::Handler& handler, const Message& message) {
    static const Shape shape{type_of<Envelope>(), "the envelope", nullptr, nullptr};
    const std::optional<Value> content = message.read(*handler.type->own);
    if (!content) return;
    const Envelope envelope{message.from, message.to, message.number, message.reply_to};
    Context& context = begin_call({});
    context.run(handler.function, 0, [&] {
      context.machine().push(Held::world);
      push_given(context.machine(), *handler.type, content->data());
      push_value(context.machine(), shape, &envelope);
    });
  }

  /// The kernel stops before any entity that it cannot do exactly as Lua would, such as one that fails.
  void visit_entities() {
    for (const Named* column : std::span{system_.columns}.first(system_.written))
      system_.program->claims(world_).require_free(*column->own, "a system");
    const std::size_t done = system_.kernel ? system_.kernel->run(world_, *system_.query, batch_.tick) : 0;
    if (done == world_.count(*system_.query)) return;
    const std::vector<Entity> entities = world_.entities(*system_.query);
    begin_call({}).begin_loop();
    context_->machine().reserve(static_cast<int>(system_.columns.size()) + LUA_MINSTACK);
    for (const Entity entity : std::span{entities}.subspan(done)) visit(entity);
    context_->focus({}, 0);
    context_->end_loop();
  }

  void visit(Entity entity) {
    Context& context = begin_call(entity);
    Machine& machine = context.machine();
    context.run(system_.each, 0, [&] {
      push_entity(machine, entity);
      for (std::size_t at = 0; at < system_.columns.size(); ++at) {
        const Named& column = *system_.columns[at];
        at < system_.required || context.find(entity, column)
            ? push_component(machine, entity, column, at < system_.written)
            : lua_pushnil(machine.lua);
      }
      context.push_tick();
      machine.push(Held::world);
    });
  }

  const ScriptSystem& system_;
  const Batch& batch_;
  World& world_;
  std::optional<Context> context_;
  std::uint64_t calls_ = 0;
};

}  // namespace

SystemOptions ScriptSystem::add(Game& game, const std::string& name,
                                std::shared_ptr<const ScriptSystem> system) {
  if (system->handlers.size() > detail::max_parameters - first_events_slot)
    fail("a system handles at most 14 types of event; split it up");
  detail::Terms terms{{Use::write_world, world_slot}, {Use::random, random_slot}};
  for (const Handler& handler : system->handlers) {
    terms.push_back({Use::read_events, static_cast<std::uint8_t>(terms.size()),
                     handler.from_bus ? &type_of<Message>() : handler.type->own});
  }
  // Only a C++ function's parameters give terms through the public calls, so a stand-in takes the place
  // first.
  SystemOptions options = game.system(name, [](World& /*world*/) {});
  detail::Rules& rules = *detail::Internals::rules(game);
  const auto call = [](const void* callable, const Batch& batch) {
    Turn{*static_cast<const ScriptSystem*>(callable), batch}.take();
  };
  rules.systems.back() = detail::System{
      name, {&detail::make_signature(std::move(terms)), std::move(system), call, true}, rules.registry};
  return options;
}

}  // namespace orrery::script
