#pragma once

#include <atomic>
#include <filesystem>
#include <future>
#include <optional>
#include <stop_token>

#include "editor/model/history.hpp"

namespace orrery::editor {

/// Nothing if there is no such file. Throws if it cannot be read.
std::optional<std::uint64_t> hash_of_file(const std::filesystem::path& file);

/// A scene file or a model on its way to being a world, on a thread of its own.
class Loading {
 public:
  struct Result {
    State state;
    std::vector<std::string> warnings = {};
    /// From before it was read, so that a change meanwhile counts as one. Nothing for a model.
    std::optional<std::uint64_t> file_hash = {};
  };

  Loading(const Game& game, std::filesystem::path file);
  /// Cancels, and waits for the thread to notice.
  ~Loading() { stop_.request_stop(); }
  Loading(const Loading&) = delete;
  Loading& operator=(const Loading&) = delete;

  const std::filesystem::path& file() const { return file_; }
  double progress() const { return progress_; }
  bool ready() const { return result_.wait_for(std::chrono::seconds{0}) == std::future_status::ready; }
  /// Waits, and throws what the load did. Call it once.
  Result get() { return result_.get(); }

 private:
  Result load_scene(const Game& game);
  Result load_model(const Game& game);

  std::filesystem::path file_;
  std::atomic<double> progress_ = 0;
  std::stop_source stop_;
  std::future<Result> result_;  ///< Last, since its destructor waits for the thread.
};

}  // namespace orrery::editor
