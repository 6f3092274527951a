#pragma once

#include <cstdint>
#include <memory>

namespace indicators {
class ProgressBar;
}

namespace orrery::cli {

/// A bar on standard error if that is a terminal, and otherwise nothing. It is wiped at its end.
class Progress {
 public:
  Progress(std::uint64_t first_tick, std::uint64_t last_tick);
  ~Progress();
  Progress(const Progress&) = delete;
  Progress& operator=(const Progress&) = delete;

  void show(std::uint64_t tick);

 private:
  std::uint64_t first_tick_;
  std::uint64_t last_tick_;
  std::unique_ptr<indicators::ProgressBar> bar_;
};

}  // namespace orrery::cli
