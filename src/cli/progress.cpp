#include "cli/progress.hpp"

#include <unistd.h>

#include <iostream>
#include <string>

#include <indicators/progress_bar.hpp>

namespace orrery::cli {

namespace option = indicators::option;

Progress::Progress(std::uint64_t total, Estimate estimate) {
  if (total == 0 || isatty(STDERR_FILENO) == 0) return;
  bar_ = std::make_unique<indicators::ProgressBar>(option::Stream{std::cerr}, option::BarWidth{24},
                                                   option::MaxProgress{total}, option::ShowPercentage{true},
                                                   option::ShowElapsedTime{true},
                                                   option::ShowRemainingTime{estimate == Estimate::own});
}

Progress::~Progress() {
  if (bar_ && !bar_->is_completed()) std::cerr << "\r\033[K" << std::flush;
}

void Progress::show(std::uint64_t done, const std::string& note) {
  if (!bar_ || bar_->is_completed()) return;
  bar_->set_option(option::PostfixText{note});
  bar_->set_progress(done);
}

}  // namespace orrery::cli
