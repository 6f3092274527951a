#pragma once

#include <condition_variable>
#include <deque>
#include <thread>

#include "asset_library.hpp"

namespace orrery::detail {

/// What an `AssetLoad` waits for. Its jobs do not keep it alive.
class LoadRequest {
 public:
  explicit LoadRequest(std::size_t references) : ids_(references), progress_{0, references} {}

  [[nodiscard]] std::stop_token stop_token() const { return stop_.get_token(); }
  /// Once for each reference.
  void deliver(std::size_t index, AssetId id, const std::exception_ptr& error);
  void cancel();

 private:
  friend class orrery::AssetLoad;
  [[nodiscard]] bool is_over() const { return stop_.stop_requested() || progress_.done == progress_.total; }

  std::stop_source stop_;
  std::mutex mutex_;
  std::condition_variable over_;
  std::vector<AssetId> ids_;
  std::map<std::size_t, std::exception_ptr> errors_;
  LoadProgress progress_;
};

/// Runs loads on threads of its own, so that a long one never holds up a tick. They start with the first
/// load.
class Loader {
 public:
  explicit Loader(AssetLibrary& library) : library_{library} {}
  ~Loader();
  Loader(const Loader&) = delete;
  Loader& operator=(const Loader&) = delete;

  std::shared_ptr<LoadRequest> start(const std::vector<std::string>& references,
                                     const std::filesystem::path& folder);

 private:
  struct Wanted {
    std::size_t index;
    AssetPath path;
    std::filesystem::path shown;
  };
  /// What one request wants from one file.
  struct Job {
    std::weak_ptr<LoadRequest> request;
    std::stop_token stop;
    std::vector<Wanted> wanted;
  };

  std::optional<Job> next_job(const std::stop_token& closing);
  void run(const Job& job, const std::stop_token& closing);

  AssetLibrary& library_;
  std::mutex mutex_;
  std::condition_variable_any queued_;
  std::deque<std::deque<Job>> requests_;  ///< They take turns, so a small one does not wait for a large one.
  std::vector<std::jthread> threads_;
};

}  // namespace orrery::detail
