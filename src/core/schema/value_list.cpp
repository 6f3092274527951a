#include "core/schema/value_list.hpp"

#include <algorithm>
#include <new>

#include <orrery/core/system_parameters.hpp>

namespace orrery::detail {

ValueList::ValueList(const ValueList& other) : ValueList(*other.type_) { append(other.data_, other.size_); }

ValueList::~ValueList() {
  destroy_values(*type_, data_, size_);
  ::operator delete(data_, std::align_val_t{type_->alignment});
}

void ValueList::reserve(std::size_t capacity) {
  if (capacity <= capacity_) return;
  capacity = std::max(capacity, capacity_ * 2);
  const std::align_val_t alignment{type_->alignment};
  void* grown = ::operator new(capacity * type_->size, alignment);
  relocate_values(*type_, grown, data_, size_);
  ::operator delete(std::exchange(data_, grown), alignment);
  capacity_ = capacity;
}

void ValueList::resize(std::size_t size) {
  reserve(size);
  if (size > size_) {
    construct_values(*type_, at(size_), size - size_);
  } else {
    destroy_values(*type_, at(size), size_ - size);
  }
  size_ = size;
}

void ValueList::append(const void* values, std::size_t count) {
  reserve(size_ + count);
  copy_values(*type_, at(size_), values, count);
  size_ += count;
}

void* ValueList::append_uninitialised() {
  reserve(size_ + 1);
  return at(size_++);
}

void* append_uninitialised(ValueList& list) { return list.append_uninitialised(); }

}  // namespace orrery::detail
