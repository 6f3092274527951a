#include "core/schema/lifecycle.hpp"

#include <algorithm>

namespace orrery::detail {
namespace {

template <class Make>
void make_each(const Type& type, void* to, std::size_t count, Make make) {
  all_or_none(
      count, [&](std::size_t at) { make(offset_by(to, at * type.size), at); },
      [&](std::size_t at) { destroy_values(type, offset_by(to, at * type.size)); });
}

}  // namespace

void construct_values(const Type& type, void* to, std::size_t count) {
  if (type.trivial && count > 1) {
    type.lifecycle.construct(type, to);
    fill_values(type, offset_by(to, type.size), to, count - 1);
  } else {
    make_each(type, to, count, [&](void* place, std::size_t) { type.lifecycle.construct(type, place); });
  }
}

void copy_values(const Type& type, void* to, const void* from, std::size_t count) {
  if (!type.trivial) {
    make_each(type, to, count, [&](void* place, std::size_t at) {
      type.lifecycle.copy(type, place, offset_by(from, at * type.size));
    });
  } else if (count > 0) {
    std::memcpy(to, from, count * type.size);
  }
}

void fill_values(const Type& type, void* to, const void* value, std::size_t count) {
  if (!type.trivial) {
    make_each(type, to, count, [&](void* place, std::size_t) { type.lifecycle.copy(type, place, value); });
  } else if (count > 0) {
    std::memcpy(to, value, type.size);
    for (std::size_t done = 1; done < count; done *= 2) {
      std::memcpy(offset_by(to, done * type.size), to, std::min(done, count - done) * type.size);
    }
  }
}

void move_value(const Type& type, void* to, void* from) noexcept {
  if (type.trivial) {
    copy_small(offset_by(to, 0), offset_by(from, 0), type.size);
  } else {
    type.lifecycle.move(type, to, from);
  }
}

void relocate_values(const Type& type, void* to, void* from, std::size_t count) noexcept {
  if (type.trivial) return copy_values(type, to, from, count);
  for (std::size_t at = 0; at < count; ++at) {
    type.lifecycle.move(type, offset_by(to, at * type.size), offset_by(from, at * type.size));
  }
  destroy_values(type, from, count);
}

}  // namespace orrery::detail
