#include "core/storage/block.hpp"

#include <cstring>
#include <new>

#include "core/schema/lifecycle.hpp"
#include "core/storage/sources.hpp"

namespace orrery::detail {
namespace {

std::size_t block_size(const Type& type, std::uint32_t capacity) {
  return sizeof(BlockHeader) + std::size_t{capacity} * type.size;
}

template <class Construct>
std::byte* constructed_block(const Type& type, std::uint32_t capacity, Construct construct) {
  std::byte* block = make_block(type, capacity);
  try {
    construct(block);
  } catch (...) {
    free_block(block, block_size(type, capacity));
    throw;
  }
  return block;
}

std::byte* copy_block(const std::byte* source, const Type& type, std::uint32_t rows, std::uint32_t capacity) {
  return constructed_block(type, capacity, [&](std::byte* block) { copy_values(type, block, source, rows); });
}

void forget_source(BlockHeader& header) noexcept {
  if (header.copy_of != 0) unwant_source(std::exchange(header.copy_of, 0));
}

/// The block's own source, with the written rows copied over. Null if that is not kept, or would save little.
std::byte* patched_source(const std::byte* block, const Type& type) noexcept {
  const BlockHeader& header = header_of(block);
  if (header.copy_of == 0 || count_rows(*header.written) > few_rows) return nullptr;
  std::byte* source = take_source(header.copy_of);
  if (!source) return nullptr;
  RowList written{*header.written};
  const std::size_t size = type.size;
  for (const std::size_t row : written.rows()) {
    for (const std::size_t at : {row * size, (row + 1) * size - 1}) {
      __builtin_prefetch(source + at);
      __builtin_prefetch(block + at);
    }
  }
  for (const std::size_t row : written.rows()) std::memcpy(source + row * size, block + row * size, size);
  RowMask* mask = header_of(source).written;
  new (&header_of(source)) BlockHeader{.capacity = block_rows, .version = unique_number(), .written = mask};
  return source;
}

}  // namespace

void free_block(std::byte* block, std::size_t bytes) noexcept {
  BlockHeader& header = header_of(block);
  if (header.written) give_memory(header.written, sizeof(RowMask));
  give_memory(&header, bytes);
}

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
  BlockHeader& header = header_of(block);
  if (!drop_reference(header.references)) return;
  destroy_values(type, block, rows);
  forget_source(header);
  const std::size_t bytes = block_size(type, header.capacity);
  const bool is_source = header.is_source.load(std::memory_order_relaxed);
  if (!is_source || !keep_source(header.version, block, bytes)) free_block(block, bytes);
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
      const bool is_tracked = row_by_row && source_version != 0;
      if (is_tracked && type.trivial) header.is_source.store(true, std::memory_order_relaxed);
      std::byte* patched = patched_source(block, type);
      block = patched ? patched : copy_block(block, type, rows, header.capacity);
      release_block(link.get(), type, rows);
      link.set(block, 0);  // So that the copy has a holder if what follows throws.
      if (is_tracked) {
        RowMask*& written = header_of(block).written;
        written = new (written ? written : take_memory(sizeof(RowMask))) RowMask{};
        want_source(source_version);
        header_of(block).copy_of = source_version;
      }
    }
  }
  if (!row_by_row) forget_source(header_of(block));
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
  free_block(old, block_size(type, header_of(old).capacity));
}

}  // namespace orrery::detail
