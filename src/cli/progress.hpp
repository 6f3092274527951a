#pragma once

#include <cstdint>
#include <memory>
#include <string>

namespace indicators {
class ProgressBar;
}

namespace orrery::cli {

/// A bar on standard error if that is a terminal, and otherwise nothing. It is wiped at its end.
class Progress {
 public:
  /// Whether it works out the time left, or leaves that to the caller's note.
  enum class Estimate : std::uint8_t { own, none };

  Progress(std::uint64_t total, Estimate estimate);
  ~Progress();
  Progress(const Progress&) = delete;
  Progress& operator=(const Progress&) = delete;

  bool visible() const { return bar_ != nullptr; }
  void show(std::uint64_t done, const std::string& note);

 private:
  std::unique_ptr<indicators::ProgressBar> bar_;
};

}  // namespace orrery::cli
