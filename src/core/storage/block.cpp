#include "core/storage/block.hpp"

#include <new>

#include "core/schema/lifecycle.hpp"

namespace orrery::detail {
namespace {

std::size_t block_size(const Type& type, std::uint32_t capacity) {
  return sizeof(BlockHeader) + std::size_t{capacity} * type.size;
}

void free_block(std::byte* block, const Type& type) noexcept {
  BlockHeader& header = header_of(block);
  if (header.written) give_memory(header.written, sizeof(RowMask));
  give_memory(&header, block_size(type, header.capacity));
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

std::size_t bytes_of_block(const std::byte* block, const Type& type) {
  const BlockHeader& header = header_of(block);
  return block_size(type, header.capacity) + (header.written ? sizeof(RowMask) : 0);
}

std::byte* make_block(const Type& type, std::uint32_t capacity) {
  auto* header = new (take_memory(block_size(type, capacity), &type)) BlockHeader;
  header->capacity = capacity;
  if (capacity == block_rows) header->version = unique_number();
  return reinterpret_cast<std::byte*>(header + 1);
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
      const std::uint64_t source_version = header.version;
      block = copy_block(link.get(), type, rows, header.capacity);
      release_block(link.get(), type, rows);
      link.set(block, 0);  // So that the copy has a holder if what follows throws.
      if (row_by_row && source_version != 0) {
        header_of(block).written = new (take_memory(sizeof(RowMask))) RowMask{};
        header_of(block).copy_of = source_version;
      }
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
