#include <orrery/host/measures.hpp>

#include <algorithm>

#include <orrery/core/error.hpp>

namespace orrery {
namespace sweeps {

/// A service of the game. It is replaced, never edited, since another thread may be reading it.
template <class Item>
struct Declared {
  std::vector<Item> items;
};

}  // namespace sweeps

namespace {

template <class Item>
std::vector<Item> declared(const Game& game) {
  const auto found = game.service<sweeps::Declared<Item>>();
  return found ? found->items : std::vector<Item>{};
}

template <class Item>
void declare(Game& game, const std::string& kind, bool has_function, Item item) {
  const auto list = std::make_shared<sweeps::Declared<Item>>(sweeps::Declared<Item>{declared<Item>(game)});
  const auto refuse = [&](const std::string& why) {
    return Error{Code::invalid_argument, "the " + kind + " '" + item.name + "' " + why};
  };
  if (item.name.empty() || std::ranges::count(list->items, item.name, &Item::name) > 0) {
    throw refuse("has a name that is empty or taken; choose another");
  }
  if (!has_function) throw refuse("has no function; give it one");
  list->items.push_back(std::move(item));
  game.provide(list);
}

}  // namespace

void add_measure(Game& game, Measure measure) {
  const bool has_function = measure.read != nullptr;
  declare(game, "measure", has_function, std::move(measure));
}

void add_ending(Game& game, Ending ending) {
  const bool has_function = ending.reached != nullptr;
  declare(game, "ending", has_function, std::move(ending));
}

std::vector<Measure> measures_of(const Game& game) {
  std::vector<Measure> measures = declared<Measure>(game);
  if (measures.empty()) {
    measures.push_back({"entities", [](const WorldView& world) { return world.size(); }, "Living entities"});
  }
  return measures;
}

std::vector<Ending> endings_of(const Game& game) { return declared<Ending>(game); }

}  // namespace orrery
