#include "asset_loader.hpp"

#include <algorithm>

namespace orrery {

// A loading thread may hold the request a moment longer than its last `AssetLoad`. Cancelling lets go of the
// assets on the thread that drops that.
AssetLoad::AssetLoad(std::shared_ptr<detail::LoadRequest> request) {
  detail::LoadRequest* const target = request.get();
  request_ = {target, [held = std::move(request)](detail::LoadRequest*) { held->cancel(); }};
}

LoadProgress AssetLoad::progress() const {
  const std::scoped_lock lock{request_->mutex_};
  return request_->progress_;
}

bool AssetLoad::ready(std::chrono::milliseconds patience) const {
  std::unique_lock lock{request_->mutex_};
  return request_->over_.wait_for(lock, patience, [this] { return request_->is_over(); });
}

void AssetLoad::cancel() const { request_->cancel(); }

std::vector<AssetId> AssetLoad::get() const {
  std::unique_lock lock{request_->mutex_};
  request_->over_.wait(lock, [this] { return request_->is_over(); });
  if (request_->stop_.stop_requested()) throw LoadCancelled{};
  if (!request_->errors_.empty()) std::rethrow_exception(request_->errors_.begin()->second);
  return request_->ids_;
}

namespace detail {

void LoadRequest::deliver(std::size_t index, AssetId id, const std::exception_ptr& error) {
  const std::scoped_lock lock{mutex_};
  if (stop_.stop_requested()) return;
  ids_[index] = std::move(id);
  if (error) errors_[index] = error;
  if (++progress_.done == progress_.total) over_.notify_all();
}

void LoadRequest::cancel() {
  const std::scoped_lock lock{mutex_};
  stop_.request_stop();
  ids_.clear();
  over_.notify_all();
}

Loader::~Loader() {
  for (std::jthread& thread : threads_) thread.request_stop();
}

std::shared_ptr<LoadRequest> Loader::start(const std::vector<std::string>& references,
                                           const std::filesystem::path& folder) {
  auto request = std::make_shared<LoadRequest>(references.size());
  std::deque<Job> jobs;
  std::map<std::filesystem::path, Job*> by_file;
  for (std::size_t i = 0; i < references.size(); ++i) {
    AssetPath path = parse_reference(references[i], folder);
    Job*& job = by_file[path.file];
    if (job == nullptr) job = &jobs.emplace_back(Job{request, request->stop_token(), {}});
    job->wanted.push_back({i, std::move(path), folder / references[i]});
  }
  if (jobs.empty()) return request;

  const std::scoped_lock lock{mutex_};
  while (threads_.size() < std::clamp(std::thread::hardware_concurrency(), 2U, 8U)) {
    threads_.emplace_back([this](const std::stop_token& closing) {
      while (const std::optional<Job> job = next_job(closing)) run(*job, closing);
    });
  }
  requests_.push_back(std::move(jobs));
  queued_.notify_all();
  return request;
}

/// Jobs are handed out after closing too, so that `run` cancels their requests.
std::optional<Loader::Job> Loader::next_job(const std::stop_token& closing) {
  std::unique_lock lock{mutex_};
  if (!queued_.wait(lock, closing, [this] { return !requests_.empty(); })) return std::nullopt;
  std::deque<Job> jobs = std::move(requests_.front());
  requests_.pop_front();
  Job job = std::move(jobs.front());
  jobs.pop_front();
  if (!jobs.empty()) requests_.push_back(std::move(jobs));
  return job;
}

void Loader::run(const Job& job, const std::stop_token& closing) {
  const std::stop_callback cancel_on_closing{closing, [&job] {
                                               if (const auto request = job.request.lock()) request->cancel();
                                             }};
  std::exception_ptr error;
  for (const Wanted& wanted : job.wanted) {
    if (job.stop.stop_requested()) return;
    AssetId id;
    try {
      if (!error) id = library_.load(wanted.path, wanted.shown, job.stop);
    } catch (...) {
      error = std::current_exception();
    }
    if (const auto request = job.request.lock()) request->deliver(wanted.index, std::move(id), error);
  }
}

}  // namespace detail
}  // namespace orrery
