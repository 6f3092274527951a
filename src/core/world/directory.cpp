#include "core/world/directory.hpp"

#include "core/world/internals.hpp"

namespace orrery::detail {
namespace {

struct OwnedDirectory : Directory {
  std::shared_ptr<const void> game;
  StateRef baseline;
  std::vector<std::uintptr_t> addresses;
  std::vector<const std::uintptr_t*> starts;

  const std::uintptr_t* add(const Table& table, std::int16_t column, std::size_t size) {
    const std::uintptr_t* start = addresses.data() + addresses.size();
    for (std::uint32_t block = 0; block < blocks_for(table.rows); ++block) {
      const std::byte* values = column >= 0 ? table.links(block)[column].get() : tag_storage();
      addresses.push_back(reinterpret_cast<std::uintptr_t>(values) - (size << block_shift) * block);
    }
    return start;
  }
};

}  // namespace

std::shared_ptr<const Directory> make_directory(StateRef baseline, const Type& type, std::uint64_t lineage,
                                                std::shared_ptr<const void> game) {
  const auto made = std::make_shared<OwnedDirectory>();
  const State& state = *baseline;
  std::size_t blocks = 0;
  for (std::uint32_t id = 0; id < state.table_count; ++id) blocks += blocks_for(rows_of(state.table(id)));
  made->addresses.reserve(blocks);
  made->starts.resize(state.table_count);
  for (std::uint32_t id = 1; id < state.table_count; ++id) {
    if (const Table* table = state.table(id))
      made->starts[id] = made->add(*table, table->column(type.id), type.size);
  }
  static_cast<Directory&>(*made) = {made->add(state.index(), 0, sizeof(Location)), made->starts.data(),
                                    state.index().rows, lineage, &type};
  made->game = std::move(game);
  made->baseline = std::move(baseline);
  return made;
}

void throw_absent(const std::uintptr_t* pages, std::uint32_t ids, const Type& type, std::uint32_t index,
                  std::uint32_t generation) {
  const Entity entity{index, generation};
  if (entity.index >= ids) throw_dead(entity);
  const auto& location = *reinterpret_cast<const Location*>(pages[entity.index >> block_shift] +
                                                            entity.index * sizeof(Location));
  if (location.generation != entity.generation || location.archetype == 0) throw_dead(entity);
  throw_missing(entity, type);
}

}  // namespace orrery::detail
