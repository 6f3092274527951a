#pragma once

/// What a system may take, besides components and `Entity`. See also `Commands`, `Changes`, `Lookup` and
/// `Random`.

#include <cstdint>
#include <span>

#include <orrery/core/detail/signature.hpp>

namespace orrery {

namespace detail {
class ValueList;
/// Appends an uninitialised value, which the caller constructs at once.
void* append_uninitialised(ValueList& list);
}  // namespace detail

struct Tick {
  std::uint64_t number = 0;  ///< The first step is tick 1.
  std::uint64_t seed = 0;
  float dt = 0;  ///< Seconds.
};

/// Only entities that have all of these.
template <class... Components>
struct With {};

/// Only entities that have none of these.
template <class... Components>
struct Without {};

/// The world's one `T`; `Resource<const T>` only reads it. The tick fails if there is none.
template <class T>
class Resource {
 public:
  explicit Resource(T& value) : value_(&value) {}
  T& operator*() const { return *value_; }
  T* operator->() const { return value_; }

 private:
  T* value_;
};

/// The world's service, or else the game's. `Service<const T>` may be used by several threads at once.
template <class T>
class Service {
 public:
  explicit Service(T& service) : service_(&service) {}
  T& operator*() const { return *service_; }
  T* operator->() const { return service_; }

 private:
  T* service_;
};

/// The events and inputs of one type that came since this system last ran, oldest first. They wait in the
/// world's state, but are discarded at a turn that the system misses for being off or for its condition.
template <class T>
class Events : public std::span<const T> {
 public:
  using std::span<const T>::span;
};

/// Sends events to every system that reads `Events<T>`, and to `WorldView::events`.
template <class T>
class Emit {
 public:
  explicit Emit(detail::ValueList& events) : events_(&events) {}
  void operator()(T event) const {
    void* place = detail::append_uninitialised(*events_);
    detail::move_into(&place, event);
  }

 private:
  detail::ValueList* events_;
};

}  // namespace orrery
