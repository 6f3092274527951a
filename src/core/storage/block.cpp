#include "core/storage/block.hpp"

#include <new>

#include "core/schema/lifecycle.hpp"

namespace orrery::detail {
namespace {

std::size_t prefix_size(std::uint32_t capacity) {
  return sizeof(BlockHeader) + (capacity == block_rows ? sizeof(RowMask) : 0);
}

void free_block(std::byte* block, const Type& type) noexcept {
  const std::uint32_t capacity = header_of(block).capacity;
  give_memory(block - prefix_size(capacity), block_size(type, capacity));
}

template <class Construct>
std::byte* constructed_block(const Type& type, std::uint32_t capacity, Construct construct) {
  std::byte* block = make_block(type, capacity);
  try {
    construct(block);
  } catch (...) {
    free_block(block, type);
    throw;
  }
  return block;
}

std::byte* copy_block(const std::byte* source, const Type& type, std::uint32_t rows, std::uint32_t capacity) {
  return constructed_block(type, capacity, [&](std::byte* block) { copy_values(type, block, source, rows); });
}

}  // namespace

std::size_t block_size(const Type& type, std::uint32_t capacity) {
  return prefix_size(capacity) + std::size_t{capacity} * type.size;
}

std::byte* make_block(const Type& type, std::uint32_t capacity) {
  std::byte* block =
      static_cast<std::byte*>(take_memory(block_size(type, capacity), &type)) + prefix_size(capacity);
  auto* header = new (block - sizeof(BlockHeader)) BlockHeader;
  header->capacity = capacity;
  if (capacity == block_rows) header->version = unique_number();
  return block;
}

std::byte* filled_block(const Type& type, std::uint32_t capacity, const void* value, std::uint32_t rows) {
  return constructed_block(type, capacity, [&](std::byte* block) { fill_values(type, block, value, rows); });
}

void release_block(std::byte* block, const Type& type, std::uint32_t rows) noexcept {
  if (!drop_reference(header_of(block).references)) return;
  destroy_values(type, block, rows);
  free_block(block, type);
}

void own_block(BlockLink& link, const Type& type, std::uint32_t rows, bool row_by_row) {
  std::byte* block = link.get();
  if (!link.is(BlockLink::owned)) {
    BlockHeader& header = header_of(block);
    if (is_unique(header.references)) {
      header.hash.store(0, std::memory_order_relaxed);
      if (header.version != 0) header.version = unique_number();
    } else {
      block = copy_block(link.get(), type, rows, header.capacity);
      if (row_by_row && header.version != 0) {
        header_of(block).copy_of = header.version;
        written_rows(block) = {};
      }
      release_block(link.get(), type, rows);
    }
  }
  if (!row_by_row) header_of(block).copy_of = 0;
  link.set(block, header_of(block).copy_of != 0 ? BlockLink::owned : freely_writable);
}

void grow_block(BlockLink& link, const Type& type, std::uint32_t rows, std::uint32_t capacity) {
  std::byte* old = link.get();
  if (old && !is_unique(header_of(old).references)) {
    link.set(copy_block(old, type, rows, capacity), freely_writable);
    release_block(old, type, rows);
    return;
  }
  link.set(make_block(type, capacity), freely_writable);
  if (!old) return;
  relocate_values(type, link.get(), old, rows);
  free_block(old, type);
}

}  // namespace orrery::detail
