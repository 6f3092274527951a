#pragma once

#include <chrono>
#include <condition_variable>
#include <filesystem>
#include <map>
#include <mutex>
#include <optional>
#include <string>
#include <thread>
#include <vector>

#include "editor/model/document.hpp"

namespace orrery::editor {

/// Unsaved work that an editor left behind.
struct Recoverable {
  std::string title;
  std::filesystem::path file;  ///< The document's own. Empty if it never had one.
  std::chrono::system_clock::time_point written;
  std::filesystem::path copy;  ///< A scene file.
  std::optional<std::uint64_t> file_hash;
};

/// Keeps copies of one editor's unsaved documents, from a thread of its own. An editor holds a lock for as
/// long as it runs, which tells its copies from those that were left behind.
class Recovery {
 public:
  struct Work {
    Snapshot world;
    Scene prefabs;
    std::string title;
    std::filesystem::path file;
    std::optional<std::uint64_t> file_hash;
  };

  /// Copies are offered to editors of the same `game`. Each is written at most once in a `period`.
  Recovery(std::filesystem::path folder, std::string game, std::chrono::milliseconds period);
  /// Writes what waits, and leaves the copies.
  ~Recovery();
  Recovery(const Recovery&) = delete;
  Recovery& operator=(const Recovery&) = delete;

  /// These two return at once.
  void keep(DocumentId document, Work work);
  void drop(DocumentId document);
  /// Waits until they have been carried out, or have failed.
  void flush();
  /// Why a copy could not be written, until it has been. It is tried again.
  std::string error() const;

  /// The newest first.
  std::vector<Recoverable> left_behind() const;
  /// Removes a copy that was left behind, if it is still there.
  static void discard(const Recoverable& work);
  /// Makes a copy this editor's own for a document, and returns its new path. Throws if another was first.
  std::filesystem::path claim(const Recoverable& work, DocumentId document);

 private:
  using Orders = std::map<DocumentId, std::optional<Work>>;

  std::filesystem::path copy_of(DocumentId document) const;
  void order(DocumentId document, std::optional<Work> work);
  void hold_lock();
  void carry_out(DocumentId document, const std::optional<Work>& work);
  void run();

  std::filesystem::path folder_;
  std::string game_;
  std::string editor_;  ///< Starts the names of its files.
  std::chrono::milliseconds period_;
  std::mutex locking_;
  int lock_ = -1;

  mutable std::mutex mutex_;
  std::condition_variable changed_;
  Orders orders_;
  std::uint64_t flushes_asked_ = 0;
  std::uint64_t flushes_done_ = 0;
  bool stopping_ = false;
  std::string error_;
  std::thread thread_;
};

}  // namespace orrery::editor
