#pragma once

#include <chrono>
#include <cstddef>
#include <memory>
#include <orrery/core/error.hpp>
#include <orrery/scene/asset_id.hpp>
#include <vector>

namespace orrery {

namespace detail {
class LoadRequest;
}

/// What waiting for a cancelled load throws.
class LoadCancelled : public Error {
 public:
  LoadCancelled() : Error{Code::unavailable, "the load was cancelled; start it again to get its result"} {}
};

struct LoadProgress {
  std::size_t done = 0;
  std::size_t total = 0;

  [[nodiscard]] double fraction() const {
    return total == 0 ? 1.0 : static_cast<double>(done) / static_cast<double>(total);
  }
};

/// Assets on their way, from `Assets::start_loading`. Any thread may call any member. Dropping the last copy
/// cancels what is not yet loaded.
class AssetLoad {
 public:
  /// Counts the references that were asked for. It never goes back.
  [[nodiscard]] LoadProgress progress() const;
  /// Whether `get` would return or throw at once, after waiting at most `patience` for that.
  [[nodiscard]] bool ready(std::chrono::milliseconds patience = {}) const;
  /// Does not wait, and lets go of what has arrived. Other loads of the same files go on.
  void cancel() const;
  /// Waits, and gives an id for each reference, in order. Throws `LoadCancelled`, or the error of the first
  /// reference in that order that failed.
  [[nodiscard]] std::vector<AssetId> get() const;

 private:
  friend class Assets;
  explicit AssetLoad(std::shared_ptr<detail::LoadRequest> request);

  std::shared_ptr<detail::LoadRequest> request_;
};

}  // namespace orrery
