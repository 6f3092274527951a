#include "editor/play/store_reader.hpp"

#include <algorithm>
#include <utility>

#include <orrery/scene/assets.hpp>
#include <orrery/scene/components.hpp>

#include "store/location.hpp"

namespace orrery::editor {
namespace {

std::uint64_t length_of(const Epoch& epoch) { return epoch.last_tick - epoch.first_tick + 1; }

/// The same state, in a game with no rules that has the engine's own types for what is drawn.
Snapshot drawable(const Snapshot& stored, const Game& editors) {
  Game game;
  if (const auto assets = editors.service<Assets>()) game.provide(assets);
  for (const Type* type :
       {&type_of<Name>(), &type_of<Transform>(), &type_of<Parent>(), &type_of<WorldTransform>(),
        &type_of<Drawn>(), &type_of<Camera>(), &type_of<Light>()})
    game.declare(*type);
  return Snapshot::decode(game, stored.encode());
}

}  // namespace

std::uint64_t count_places(std::span<const Epoch> epochs) {
  std::uint64_t places = 0;
  for (const Epoch& epoch : epochs) places += length_of(epoch);
  return places;
}

When when_at(std::span<const Epoch> epochs, std::uint64_t place) {
  for (const Epoch& epoch : epochs) {
    if (place < length_of(epoch)) return {epoch.first_tick + place, epoch.number};
    place -= length_of(epoch);
  }
  return {epochs.back().last_tick, epochs.back().number};
}

std::uint64_t place_of(std::span<const Epoch> epochs, const When& when) {
  std::uint64_t place = 0;
  for (const Epoch& epoch : epochs) {
    if (epoch.number == when.epoch)
      return place + std::clamp(when.tick.value_or(epoch.last_tick), epoch.first_tick, epoch.last_tick) -
             epoch.first_tick;
    place += length_of(epoch);
  }
  return std::max<std::uint64_t>(place, 1) - 1;
}

bool may_hold_password(const std::string& location) {
  const std::size_t scheme = location.find("://");
  return location.find("password") != std::string::npos ||
         (scheme != std::string::npos && location.find(':', scheme + 1) != std::string::npos);
}

StoreReader::StoreReader(std::string location, const Game& game)
    : location_{std::move(location)},
      name_{shown_location(location_)},
      request_{Request{{}, {}, game}},
      thread_{[this](const std::stop_token& stop) { serve(stop); }} {}

StoreView StoreReader::view() const {
  const std::scoped_lock lock{mutex_};
  return view_;
}

void StoreReader::ask(std::string world, When when, const Game& game) {
  const std::scoped_lock lock{mutex_};
  request_ = {std::move(world), when, game};
  view_.is_busy = true;
  asked_.notify_one();
}

void StoreReader::serve(const std::stop_token& stop) {
  std::unique_lock lock{mutex_};
  while (asked_.wait(lock, stop, [&] { return request_.has_value(); }) && !stop.stop_requested()) {
    const Request request = *std::exchange(request_, {});
    StoreView view = view_;
    lock.unlock();
    try {
      answer(request, view);
      view.error.clear();
    } catch (const std::exception& error) {
      view.error = error.what();
      archive_.reset();
    }
    lock.lock();
    view.is_busy = request_.has_value();
    view_ = std::move(view);
  }
}

void StoreReader::answer(const Request& request, StoreView& view) {
  if (!archive_) archive_.emplace(location_);
  const bool looks_again = !request.when.tick || request.world != view.world;
  if (looks_again) view.worlds = archive_->names();
  if (view.worlds.empty()) throw Error{Code::not_found, "the store '" + name_ + "' has no worlds yet"};
  const std::string world = request.world.empty() ? view.worlds.front() : request.world;
  if (world != view.world) view = {view.worlds, world};
  if (looks_again || view.epochs.empty()) view.epochs = archive_->epochs(world);
  if (view.epochs.empty()) throw Error{Code::not_found, "the world '" + world + "' has no history yet"};

  const When when =
      request.when.tick ? request.when : when_at(view.epochs, place_of(view.epochs, request.when));
  if (view.state && view.when.tick == when.tick && view.when.epoch == when.epoch) return;
  view.state = read(request, world, when);
  view.when = when;
}

Snapshot StoreReader::read(const Request& request, const std::string& world, const When& when) try {
  return archive_->read(world, when, request.game);
} catch (const Error& error) {
  if (error.code() == Code::unavailable || error.code() == Code::not_found) throw;
  return drawable(archive_->read(world, when), request.game);
}

}  // namespace orrery::editor
