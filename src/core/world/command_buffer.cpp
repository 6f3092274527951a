#include "core/world/command_buffer.hpp"

#include "core/world/internals.hpp"

namespace orrery {
namespace detail {

void CommandBuffer::spawn(Entity entity, const Bundle& bundle, void** places) {
  const std::size_t needed = commands_.size() + 1 + bundle.parts.size();
  if (needed > commands_.capacity()) commands_.reserve(2 * needed);
  for (std::size_t at = 0; at < bundle.parts.size(); ++at) {
    places[at] = values_.allocate(bundle.parts[at].type->size, bundle.parts[at].type->alignment);
  }
  commands_.push_back({Action::spawn, entity, &bundle});
  for (const Bundle::Part& part : bundle.parts)
    commands_.push_back({Action::part, {}, nullptr, part.type, *places++});
}

void* CommandBuffer::set(Entity entity, const Type& type) {
  commands_.push_back({Action::set, entity, nullptr, &type, values_.allocate(type.size, type.alignment)});
  return commands_.back().value;
}

Entity CommandBuffer::provisional_id(Entity caller) {
  if (spawners_.empty() || spawners_.back().index != caller.index)
    spawners_.push_back({caller.index, provisional_count_, 0});
  ++provisional_count_;
  return {caller.index, provisional_generation + spawners_.back().count++};
}

void CommandBuffer::settle(Entity& entity) const {
  if (entity.generation < provisional_generation) return;
  const std::uint32_t number = entity.generation - provisional_generation;
  const auto spawner = std::ranges::lower_bound(spawners_, entity.index, {}, &Spawner::index);
  if (spawner != spawners_.end() && spawner->index == entity.index && number < spawner->count) {
    entity = real_ids_[spawner->first + number];
  }
}

void CommandBuffer::settle_ids_in(const Type& type, void* value) const {
  visit_entities(type, value, [this](Entity& entity) { settle(entity); });
}

bool CommandBuffer::settle_ids(const Editor& editor) {
  if (provisional_count_ == 0) return false;
  std::ranges::sort(spawners_, {}, &Spawner::index);
  real_ids_.resize(provisional_count_);
  for (Entity& id : real_ids_) id = editor.reserve();
  for (Command& command : commands_) {
    settle(command.entity);
    if (command.value) settle_ids_in(*command.type, command.value);
  }
  return true;
}

std::uint64_t CommandBuffer::apply(const Editor& editor) {
  std::uint64_t dropped = 0;
  std::vector<void*> places;
  void** place = nullptr;
  for (const Command& command : commands_) {
    if (command.action == Action::spawn) {
      places.resize(command.bundle->parts.size());
      place = places.data();
      editor.spawn_reserved(command.entity, *command.bundle, place);
    } else if (command.action == Action::part) {
      fill_place(*command.type, *place++, command.value);
    } else if (const Location* location = editor.state()->locate(command.entity); !location) {
      ++dropped;
    } else if (command.action == Action::set) {
      fill_place(*command.type, place_now(editor, registry, command.entity, *location, *command.type),
                 command.value);
    } else if (command.action == Action::remove) {
      remove_now(editor, registry, command.entity, *location, *command.type);
    } else {
      editor.despawn(command.entity);
    }
  }
  return dropped;
}

void CommandBuffer::cancel_from(std::size_t first) noexcept {
  for (; commands_.size() > first; commands_.pop_back()) {
    if (commands_.back().value) destroy_values(*commands_.back().type, commands_.back().value);
  }
}

namespace {

Entity accepted(const CommandBuffer& buffer, Handle entity) {
  if (entity.lineage != 0 && entity.lineage != buffer.lineage) throw_foreign(entity);
  return entity;
}

}  // namespace
}  // namespace detail

Entity Commands::queue_spawn(const detail::Signature& bundle, void** places) {
  const detail::Bundle& resolved = buffer_->registry.bundle(bundle);
  const Entity entity = buffer_->provisional_id(*caller_);
  buffer_->spawn(entity, resolved, places);
  return entity;
}

void* Commands::queue_set(Handle entity, const Type& type) {
  return buffer_->set(detail::accepted(*buffer_, entity), buffer_->registry.resolve(type));
}

void Commands::remove(Handle entity, const Type& type) {
  buffer_->remove(detail::accepted(*buffer_, entity), buffer_->registry.resolve(type));
}

void Commands::despawn(Handle entity) { buffer_->despawn(detail::accepted(*buffer_, entity)); }

}  // namespace orrery
