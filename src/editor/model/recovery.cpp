#include "editor/model/recovery.hpp"

#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

#include <algorithm>
#include <format>
#include <fstream>
#include <random>

#include "scene/scene_files.hpp"

namespace orrery::editor {
namespace {

namespace fs = std::filesystem;

/// A copy's first line, as a comment. Being in the same file, it is replaced together with the scene.
struct RecoveryHeading {
  std::string game;
  std::string title;
  std::string file;
  std::optional<std::uint64_t> file_hash;
};
constexpr std::string_view comment = "// ";

std::optional<RecoveryHeading> heading_of(const fs::path& copy) try {
  std::string line;
  std::getline(std::ifstream{copy}, line);
  if (!line.starts_with(comment)) return std::nullopt;
  return from_json<RecoveryHeading>(line.substr(comment.size()));
} catch (const Error&) {
  return std::nullopt;
}

fs::path lock_of(const fs::path& folder, const std::string& editor) { return folder / (editor + ".lock"); }

/// Removes the lock of one that does not.
bool still_runs(const fs::path& lock) {
  const int descriptor = open(lock.c_str(), O_RDONLY | O_CLOEXEC);
  if (descriptor < 0) return false;
  const bool is_held = flock(descriptor, LOCK_SH | LOCK_NB) != 0 && errno == EWOULDBLOCK;
  if (!is_held) unlink(lock.c_str());
  close(descriptor);
  return is_held;
}

}  // namespace

Recovery::Recovery(fs::path folder, std::string game, std::chrono::milliseconds period)
    : folder_(std::move(folder)),
      game_(std::move(game)),
      editor_(std::format("{:08x}{:08x}", std::random_device{}(), std::random_device{}())),
      period_(period),
      thread_([this] { run(); }) {}

Recovery::~Recovery() {
  {
    const std::scoped_lock lock{mutex_};
    stopping_ = true;
  }
  changed_.notify_all();
  thread_.join();
  if (lock_ < 0) return;
  unlink(lock_of(folder_, editor_).c_str());
  close(lock_);
}

void Recovery::keep(DocumentId document, Work work) { order(document, std::move(work)); }
void Recovery::drop(DocumentId document) { order(document, std::nullopt); }

void Recovery::order(DocumentId document, std::optional<Work> work) {
  const std::scoped_lock lock{mutex_};
  if (orders_.empty()) changed_.notify_all();
  orders_.insert_or_assign(document, std::move(work));
}

void Recovery::flush() {
  std::unique_lock lock{mutex_};
  const std::uint64_t ticket = ++flushes_asked_;
  changed_.notify_all();
  changed_.wait(lock, [&] { return flushes_done_ >= ticket; });
}

std::string Recovery::error() const {
  const std::scoped_lock lock{mutex_};
  return error_;
}

std::vector<Recoverable> Recovery::left_behind() const {
  std::vector<Recoverable> found;
  std::error_code unreadable;
  for (fs::directory_iterator entry{folder_, unreadable}; !unreadable && entry != fs::end(entry);
       entry.increment(unreadable)) {
    const fs::path& copy = entry->path();
    if (copy.extension() != ".json") continue;
    const std::optional<RecoveryHeading> heading = heading_of(copy);
    const std::string name = copy.filename().string();
    if (!heading || heading->game != game_ || still_runs(lock_of(folder_, name.substr(0, name.find('-')))))
      continue;
    std::error_code gone;
    const auto written = std::chrono::file_clock::to_sys(fs::last_write_time(copy, gone));
    if (!gone) found.push_back({heading->title, heading->file, written, copy, heading->file_hash});
  }
  std::ranges::sort(found, std::greater{}, &Recoverable::written);
  return found;
}

void Recovery::discard(const Recoverable& work) {
  std::error_code failure;
  fs::remove(work.copy, failure);
  if (failure) throw Error{Code::io, "cannot remove '" + work.copy.string() + "': " + failure.message()};
}

fs::path Recovery::claim(const Recoverable& work, DocumentId document) {
  hold_lock();
  std::error_code failure;
  fs::rename(work.copy, copy_of(document), failure);
  if (!failure) return copy_of(document);
  throw Error{Code::io, "cannot recover '" + work.title + "': " + failure.message() +
                            "; another editor may have taken it"};
}

fs::path Recovery::copy_of(DocumentId document) const {
  return folder_ / std::format("{}-{}.json", editor_, document);
}

void Recovery::hold_lock() {
  const std::scoped_lock guard{locking_};
  const fs::path path = lock_of(folder_, editor_);
  std::error_code failure;
  if (lock_ >= 0 && fs::exists(path, failure)) return;
  if (fs::create_directories(folder_, failure)) fs::permissions(folder_, fs::perms::owner_all, failure);
  if (lock_ >= 0) close(lock_);
  lock_ = open(path.c_str(), O_RDWR | O_CREAT | O_CLOEXEC, 0600);
  if (lock_ < 0) {
    throw Error{Code::io, "cannot write in '" + folder_.string() +
                              "': " + std::generic_category().message(errno) +
                              "; set XDG_STATE_HOME to a folder that you may write to"};
  }
  flock(lock_, LOCK_EX);
}

void Recovery::carry_out(DocumentId document, const std::optional<Work>& work) {
  if (!work) return void(unlink(copy_of(document).c_str()));
  try {
    hold_lock();
    const RecoveryHeading heading{game_, work->title, work->file.string(), work->file_hash};
    scene::replace_file(copy_of(document), std::string{comment} + to_json(heading) + "\n" +
                                               Scene::of(work->world, {work->prefabs}).to_json(folder_));
  } catch (const Error& error) {
    throw Error{error.code(), "cannot keep a recovery copy of '" + work->title + "': " + error.what()};
  }
}

void Recovery::run() {
  std::unique_lock lock{mutex_};
  const auto is_urgent = [&] { return stopping_ || flushes_asked_ > flushes_done_; };
  for (bool is_last = false; !is_last;) {
    changed_.wait(lock, [&] { return is_urgent() || !orders_.empty(); });
    is_last = stopping_;
    const std::uint64_t ticket = flushes_asked_;
    Orders orders = std::exchange(orders_, {});
    lock.unlock();
    std::string failure;
    std::erase_if(orders, [&](const auto& waiting) {
      try {
        carry_out(waiting.first, waiting.second);
        return true;
      } catch (const std::exception& error) {
        failure = error.what();
        return false;
      }
    });
    lock.lock();
    orders_.merge(orders);
    error_ = std::move(failure);
    flushes_done_ = ticket;
    changed_.notify_all();
    changed_.wait_for(lock, period_, is_urgent);
  }
}

}  // namespace orrery::editor
