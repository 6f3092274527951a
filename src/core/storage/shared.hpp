#pragma once

#include <atomic>
#include <cstdint>
#include <utility>

namespace orrery::detail {

using ReferenceCount = std::atomic<std::uint32_t>;

inline void add_reference(ReferenceCount& count) { count.fetch_add(1, std::memory_order_relaxed); }

/// Whether the caller's reference is the only one. If so, every other thread has finished reading.
inline bool is_unique(const ReferenceCount& count) { return count.load(std::memory_order_acquire) == 1; }

/// Whether that was the last reference.
inline bool drop_reference(ReferenceCount& count) {
  return is_unique(count) || count.fetch_sub(1, std::memory_order_acq_rel) == 1;
}

/// A counted pointer to a `T` that has `references` and a function `release(T*)`.
template <class T>
class Ref {
 public:
  Ref() = default;
  /// Takes over one reference.
  explicit Ref(T* target) : target_(target) {}
  static Ref share(const T* target) {
    add_reference(const_cast<T*>(target)->references);
    return Ref{const_cast<T*>(target)};
  }
  Ref(const Ref& other) : target_(other.target_) {
    if (target_) add_reference(target_->references);
  }
  Ref(Ref&& other) noexcept : target_(other.detach()) {}
  Ref& operator=(Ref other) noexcept {
    std::swap(target_, other.target_);
    return *this;
  }
  ~Ref() {
    if (target_) release(target_);
  }

  explicit operator bool() const { return target_ != nullptr; }
  T* get() const { return target_; }
  T* operator->() const { return target_; }
  T& operator*() const { return *target_; }
  /// For a function that may replace the target with a copy.
  T*& pointer() { return target_; }
  T* detach() { return std::exchange(target_, nullptr); }

 private:
  T* target_ = nullptr;
};

/// A number that is never 0 and never repeats in this process.
std::uint64_t unique_number();

}  // namespace orrery::detail
