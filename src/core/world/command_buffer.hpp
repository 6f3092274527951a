#pragma once

#include <memory_resource>
#include <span>
#include <vector>

#include "core/world/components.hpp"

namespace orrery::detail {

/// Changes that wait. It owns their values, and destroys each once, applied or not.
class CommandBuffer {
 public:
  enum class Action : std::uint8_t { spawn, part, set, remove, despawn };
  /// A spawn is followed by a `part` for each component.
  struct Command {
    Action action;
    Entity entity;
    const Bundle* bundle = nullptr;
    const Type* type = nullptr;
    void* value = nullptr;
  };

  CommandBuffer(Registry& game_registry, std::uint64_t world_lineage)
      : registry(game_registry), lineage(world_lineage) {}
  ~CommandBuffer() { cancel_from(0); }
  CommandBuffer(const CommandBuffer&) = delete;
  CommandBuffer& operator=(const CommandBuffer&) = delete;

  std::span<const Command> commands() const { return commands_; }

  // The types are the game's own. The caller must fill the uninitialised places at once.

  /// The id is a reserved or a provisional one.
  void spawn(Entity entity, const Bundle& bundle, void** places);
  void* set(Entity entity, const Type& type);
  void remove(Entity entity, const Type& type) {
    commands_.push_back({Action::remove, entity, nullptr, &type});
  }
  void despawn(Entity entity) { commands_.push_back({Action::despawn, entity}); }

  /// It is made of the calling entity's index and the spawn's number within that call. So it does not depend
  /// on how rows were shared out among threads.
  Entity provisional_id(Entity caller);
  /// Reserves a real id for each provisional one, and puts it in the commands. Returns whether there were
  /// any.
  bool settle_ids(const Editor& editor);
  /// After `settle_ids`, does the same for a value outside the commands.
  void settle_ids_in(const Type& type, void* value) const;

  /// Returns how many were dropped because their entity was dead.
  std::uint64_t apply(const Editor& editor);
  void cancel_from(std::size_t first) noexcept;

  Registry& registry;
  const std::uint64_t lineage;

 private:
  struct Spawner {
    std::uint32_t index;
    std::uint32_t first;  ///< Among the real ids.
    std::uint32_t count;
  };

  void settle(Entity& entity) const;

  std::vector<Command> commands_;
  std::pmr::monotonic_buffer_resource values_{std::pmr::new_delete_resource()};
  std::uint32_t provisional_count_ = 0;
  std::vector<Spawner> spawners_;
  std::vector<Entity> real_ids_;
};

}  // namespace orrery::detail
