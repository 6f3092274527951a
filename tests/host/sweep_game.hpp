#pragma once

#include <gmock/gmock.h>

#include <atomic>
#include <memory>
#include <stdexcept>

#include <orrery/host/sweep.hpp>
#include <orrery/orrery.hpp>

#include "support/files.hpp"

namespace orrery::test {

struct Trip {
  double speed = 1;
  std::uint32_t walkers = 1;  ///< Only the start hook reads it.
  double goal = 1e9;
  std::string label = "plain";
  bool trips = false;  ///< At tick 3, with seed 1.
  std::uint32_t tick = 0;
};

struct Walker {
  double distance = 0;
  double luck = 0;
};

/// One walker is measured. It goes `speed` a tick, and gathers random luck.
class SweepTest : public testing::Test {
 public:
  struct Counts {
    std::atomic<int> starts = 0;
    std::atomic<int> ticks = 0;
  };

  Game make_game(double drift = 0) const;
  /// Three speeds by four seeds, for ten ticks, into table.csv.
  SweepOptions small() const;
  /// What `sweep` throws, having left the table as it was.
  std::string refusal(const SweepOptions& options) const;

  TempDir folder;
  std::shared_ptr<Counts> counts = std::make_shared<Counts>();
  Game game = make_game();
};

}  // namespace orrery::test
