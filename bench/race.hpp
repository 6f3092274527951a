#pragma once

/// Timing contenders side by side.

#include <algorithm>
#include <cstdint>
#include <functional>
#include <string>
#include <vector>

namespace bench {

struct Contender {
  std::string name;
  std::function<void()> work;
  /// A digest of what it computed. All that give one must agree.
  std::function<std::uint64_t()> result = {};
  /// Runs before each sample, and is not timed.
  std::function<void()> prepare = {};
  /// In nanoseconds, in place of the method's: for work that another process does.
  std::function<double()> clock = {};
};

enum class Clock : std::uint8_t { thread, wall, children };

struct Method {
  double units;      ///< What one call of `work` does: entities, say.
  int samples = 21;  ///< Contenders take turns, a sample each.
  int repeats = 1;   ///< Calls in a sample.
  Clock clock = Clock::thread;
};

struct Figure {
  std::string name;
  double value;
};

/// The median nanoseconds a unit of each contender.
class Figures {
 public:
  explicit Figures(std::vector<Figure> figures) : figures_(std::move(figures)) {}
  /// The fastest of those whose name starts so.
  const Figure& operator[](const std::string& prefix) const;

 private:
  std::vector<Figure> figures_;
};

/// Throws if the results differ.
Figures race(const Method& method, const std::vector<Contender>& contenders);

template <class T = double, class Key = std::identity>
T median_of(std::vector<T> samples, Key key = {}) {
  std::ranges::sort(samples, {}, key);
  return samples[samples.size() / 2];
}

/// Keeps the compiler from dropping or merging work on a value.
template <class T>
void keep(const T& value) {
  asm volatile("" : : "g"(&value) : "memory");
}

}  // namespace bench
