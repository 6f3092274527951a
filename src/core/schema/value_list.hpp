#pragma once

#include <utility>

#include "core/schema/lifecycle.hpp"

namespace orrery::detail {

/// A vector whose element type is known only at run time.
class ValueList {
 public:
  explicit ValueList(const Type& type) : type_(&type) {}
  ValueList(const ValueList& other);
  ValueList(ValueList&& other) noexcept
      : type_(other.type_),
        data_(std::exchange(other.data_, nullptr)),
        size_(std::exchange(other.size_, 0)),
        capacity_(std::exchange(other.capacity_, 0)) {}
  ValueList& operator=(const ValueList&) = delete;
  ~ValueList();

  const Type& type() const { return *type_; }
  std::size_t size() const { return size_; }
  void* at(std::size_t index) const { return offset_by(data_, index * type_->size); }

  void resize(std::size_t size);
  void append(const void* values, std::size_t count);
  void* append_uninitialised();

 private:
  void reserve(std::size_t capacity);

  const Type* type_;
  void* data_ = nullptr;
  std::size_t size_ = 0;
  std::size_t capacity_ = 0;
};

}  // namespace orrery::detail
