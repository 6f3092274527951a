#pragma once

#include <cstdint>
#include <memory>

#include <orrery/core/detail/storage.hpp>
#include <orrery/core/type.hpp>

namespace orrery {

namespace detail {

/// The shortest way from an id to one component. Each address is that which row 0 would have if its block
/// began there, so a whole id or row can be added to it.
struct Directory {
  const std::uintptr_t* pages;          ///< Of the index.
  const std::uintptr_t* const* blocks;  ///< By archetype, and null for one without the component.
  std::uint32_t ids;
  std::uint64_t lineage;
  const Type* type;
};

[[noreturn]] void throw_foreign(Handle entity);
/// It takes the id in halves, since GCC would otherwise keep it in a vector register on the way that matters.
[[noreturn]] void throw_absent(const std::uintptr_t* pages, std::uint32_t ids, const Type& type,
                               std::uint32_t index, std::uint32_t generation);

}  // namespace detail

/// One component by entity, as it was when this was made: the quickest way to read many. Any thread may use
/// it. It comes from `WorldView::lookup`, or is a system's parameter, which shows the values from before that
/// system's own writes and is good until it returns.
template <class T>
class Lookup {
 public:
  explicit Lookup(const detail::Directory& directory) : directory_(directory) {}
  explicit Lookup(std::shared_ptr<const detail::Directory> owner)
      : directory_(*owner), owner_(std::move(owner)) {}

  /// Null if the entity is dead or lacks the component.
  const T* try_get(Handle entity) const {
    if (entity.lineage != 0 && entity.lineage != directory_.lineage) detail::throw_foreign(entity);
    const std::size_t id = entity.index;
    if (id >= directory_.ids) return nullptr;
    const auto* location = at<detail::Location>(directory_.pages, id);
    if (location->generation != entity.generation) return nullptr;
    const std::uintptr_t* blocks = directory_.blocks[location->archetype];
    return blocks ? at<T>(blocks, location->row) : nullptr;
  }
  /// Throws `Code::dead_entity` or `Code::not_found`.
  const T& get(Handle entity) const {
    const T* value = try_get(entity);
    if (!value)
      detail::throw_absent(directory_.pages, directory_.ids, *directory_.type, entity.index,
                           entity.generation);
    return *value;
  }
  bool has(Handle entity) const { return try_get(entity) != nullptr; }

 private:
  template <class Value>
  static const Value* at(const std::uintptr_t* blocks, std::size_t row) {
    const auto* value =
        reinterpret_cast<const Value*>(blocks[row >> detail::block_shift] + row * sizeof(Value));
    if (!value) __builtin_unreachable();
    return value;
  }

  detail::Directory directory_;
  std::shared_ptr<const detail::Directory> owner_;
};

}  // namespace orrery
