#include <orrery/host/pool.hpp>

#include <utility>

namespace orrery {

Pool::Pool(Snapshot start, std::size_t ready) : start_(std::move(start)) {
  ready_.reserve(ready);
  while (ready_.size() < ready) ready_.push_back(make());
}

World Pool::make() const {
  World world = start_.fork();
  world.reset(start_);
  return world;
}

World Pool::take() {
  const std::scoped_lock lock{mutex_};
  if (ready_.empty()) return make();
  World world = std::move(ready_.back());
  ready_.pop_back();
  return world;
}

void Pool::give_back(World&& world) {
  if (world.game() != start_.game()) {
    throw Error{Code::foreign_handle,
                "the world is of another game than the pool's. Give it to its own pool"};
  }
  world.drop_services();
  world.reset(start_);
  if (!world.name().empty()) world.rename({});
  const std::scoped_lock lock{mutex_};
  ready_.push_back(std::move(world));
}

std::size_t Pool::ready() const {
  const std::scoped_lock lock{mutex_};
  return ready_.size();
}

}  // namespace orrery
