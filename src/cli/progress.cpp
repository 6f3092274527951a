#include "cli/progress.hpp"

#include <unistd.h>

#include <iostream>
#include <string>

#include <indicators/progress_bar.hpp>

namespace orrery::cli {

namespace option = indicators::option;

Progress::Progress(std::uint64_t first_tick, std::uint64_t last_tick)
    : first_tick_(first_tick), last_tick_(last_tick) {
  if (first_tick >= last_tick || isatty(STDERR_FILENO) == 0) return;
  bar_ = std::make_unique<indicators::ProgressBar>(
      option::Stream{std::cerr}, option::BarWidth{24}, option::MaxProgress{last_tick - first_tick},
      option::ShowPercentage{true}, option::ShowElapsedTime{true}, option::ShowRemainingTime{true});
  show(first_tick);
}

Progress::~Progress() {
  if (bar_ && !bar_->is_completed()) std::cerr << "\r\033[K" << std::flush;
}

void Progress::show(std::uint64_t tick) {
  if (!bar_) return;
  bar_->set_option(option::PostfixText{"tick " + std::to_string(tick)});
  bar_->set_progress(tick - first_tick_);
}

}  // namespace orrery::cli
