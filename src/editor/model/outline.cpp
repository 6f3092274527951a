#include "editor/model/outline.hpp"

#include <algorithm>
#include <bit>
#include <clocale>
#include <cwctype>
#include <map>

#include <orrery/scene/hierarchy.hpp>
#include <orrery/scene/scene.hpp>

namespace orrery::editor {
namespace {

/// UTF-8 as lower-case code points.
std::u32string folded(std::string_view text) {
  static const locale_t unicode = newlocale(LC_CTYPE_MASK, "C.UTF-8", nullptr);
  std::u32string letters;
  letters.reserve(text.size());
  for (const unsigned char byte : text) {
    const int ones = std::countl_one(byte);
    const char32_t bits = byte & (0x7FU >> ones);
    if (ones == 1 && !letters.empty()) {
      letters.back() = letters.back() << 6U | bits;
    } else {
      letters += bits;
    }
  }
  for (char32_t& letter : letters) {
    if (letter >= 'A' && letter <= 'Z') letter += 'a' - 'A';
    if (letter > 0x7F && unicode) letter = towlower_l(letter, unicode);
  }
  return letters;
}

std::optional<std::size_t> place_in(std::span<const Entity> sorted, Entity entity) {
  const auto found = std::ranges::lower_bound(sorted, entity);
  if (found == sorted.end() || *found != entity) return std::nullopt;
  return found - sorted.begin();
}

}  // namespace

std::string label_of(const WorldView& world, Entity entity) {
  if (const auto* name = world.try_get<Name>(entity); name && !name->text.empty()) return name->text;
  const auto* id = world.try_get<SceneId>(entity);
  return id ? id->text : to_string(entity);
}

std::vector<Entity> all_entities(const WorldView& world) {
  std::vector<Entity> entities;
  if (world.size() == 0) return entities;
  entities.reserve(world.size());
  world.each([&](Entity entity) { entities.push_back(entity); });
  std::ranges::sort(entities);
  return entities;
}

void Outline::follow(const Snapshot& world) {
  const Snapshot before = std::exchange(world_, world);
  const bool can_compare = std::exchange(has_world_, true) && before.size() > 0 && world.size() > 0;
  if (!can_compare || before.game() != world.game()) return list_afresh();

  const Delta delta = diff(before, world);
  std::vector<Entity> doubted = delta.spawned();
  std::ranges::copy(delta.despawned(), std::back_inserter(doubted));
  const auto doubt = [&](Entity entity, const void*, const void*) { doubted.push_back(entity); };
  if (search_.empty()) {
    delta.each<Parent>(doubt);
  } else {
    delta.each<Name>(doubt);
    delta.each<SceneId>(doubt);
  }
  relist(std::move(doubted));
  cut_into_runs();
}

std::size_t Outline::size() const { return runs_.empty() ? 0 : runs_.back().row + runs_.back().size; }

Outline::Row Outline::row(std::size_t index) const {
  if (index >= size()) {
    throw Error{Code::invalid_argument,
                "the outline has " + std::to_string(size()) + " rows, and no row " + std::to_string(index)};
  }
  const Run& run = *(std::ranges::upper_bound(runs_, index, {}, &Run::row) - 1);
  const Entity entity = listed_under(run.parent)[run.first_sibling + index - run.row];
  const bool has_children = search_.empty() && world_.has<Children>(entity);
  return {entity, run.depth, has_children, has_children && expanded_.contains(entity)};
}

std::optional<std::size_t> Outline::index_of(Entity entity) const {
  if (!world_.alive(entity)) return std::nullopt;
  const Entity parent = search_.empty() ? parent_of(world_, entity) : Entity{};
  const std::optional<std::size_t> place = place_in(listed_under(parent), entity);
  if (!place) return std::nullopt;
  const auto run = std::ranges::find_if(runs_, [&](const Run& other) {
    return other.parent == parent && *place < other.first_sibling + other.size;
  });
  if (run == runs_.end()) return std::nullopt;
  return run->row + *place - run->first_sibling;
}

std::vector<Entity> Outline::range(Entity from, Entity to) const {
  const std::optional<std::size_t> first = index_of(from);
  const std::optional<std::size_t> last = index_of(to);
  if (!first || !last) return {to};
  std::vector<Entity> entities;
  for (std::size_t at = std::min(*first, *last); at <= std::max(*first, *last); ++at)
    entities.push_back(row(at).entity);
  if (*last < *first) std::ranges::reverse(entities);
  return entities;
}

void Outline::expand(Entity entity, bool expanded) {
  if (expanded ? expanded_.insert(entity).second : expanded_.erase(entity) > 0) cut_into_runs();
}

void Outline::reveal(Entity entity) {
  if (!world_.alive(entity)) return;
  const std::size_t known = expanded_.size();
  for (Entity above = parent_of(world_, entity); above; above = parent_of(world_, above))
    expanded_.insert(above);
  if (expanded_.size() > known) cut_into_runs();
}

void Outline::search(std::string text) {
  if (text == search_) return;
  folded_search_ = folded(text);
  const bool narrows = !search_.empty() && text.starts_with(search_);
  search_ = std::move(text);
  if (!narrows) return list_afresh();
  std::erase_if(top_, [&](Entity entity) { return !belongs_on_top(entity); });
  cut_into_runs();
}

bool Outline::belongs_on_top(Entity entity) const {
  if (!world_.alive(entity)) return false;
  if (search_.empty()) return !parent_of(world_, entity);
  return folded(label_of(world_, entity)).find(folded_search_) != std::u32string::npos;
}

std::span<const Entity> Outline::listed_under(Entity parent) const {
  if (!parent) return top_;
  const auto* children = world_.try_get<Children>(parent);
  return children ? children->entities : std::span<const Entity>{};
}

void Outline::list_afresh() {
  top_ = all_entities(world_);
  std::erase_if(top_, [&](Entity entity) { return !belongs_on_top(entity); });
  cut_into_runs();
}

void Outline::relist(std::vector<Entity> doubted) {
  if (doubted.size() <= 16) {
    for (const Entity entity : doubted) {
      const auto place = std::ranges::lower_bound(top_, entity);
      const bool is_listed = place != top_.end() && *place == entity;
      if (is_listed == belongs_on_top(entity)) continue;
      is_listed ? top_.erase(place) : top_.insert(place, entity);
    }
    return;
  }
  std::ranges::sort(doubted);
  doubted.erase(std::unique(doubted.begin(), doubted.end()), doubted.end());
  std::erase_if(top_, [&](Entity entity) { return std::ranges::binary_search(doubted, entity); });
  const std::size_t trusted = top_.size();
  std::ranges::copy_if(doubted, std::back_inserter(top_),
                       [&](Entity entity) { return belongs_on_top(entity); });
  std::ranges::inplace_merge(top_, top_.begin() + trusted);
}

void Outline::cut_into_runs() {
  // By parent, the places of its expanded children, from the last to the first.
  std::map<Entity, std::vector<std::size_t>> open;
  for (auto entity = expanded_.rbegin(); search_.empty() && entity != expanded_.rend(); ++entity) {
    if (!world_.alive(*entity) || !world_.has<Children>(*entity)) continue;
    const Entity parent = parent_of(world_, *entity);
    if (const auto place = place_in(listed_under(parent), *entity)) open[parent].push_back(*place);
  }

  runs_.clear();
  std::vector<std::pair<Entity, std::size_t>> path{{Entity{}, 0}};  // Each parent, and its next child.
  while (!path.empty()) {
    const auto [parent, first] = path.back();
    const std::span<const Entity> siblings = listed_under(parent);
    std::vector<std::size_t>& stops = open[parent];
    const std::size_t end = stops.empty() ? siblings.size() : stops.back() + 1;
    const auto depth = static_cast<std::uint32_t>(path.size() - 1);
    if (end > first) runs_.push_back({size(), parent, first, end - first, depth});
    if (stops.empty()) {
      path.pop_back();
      continue;
    }
    stops.pop_back();
    path.back().second = end;
    path.emplace_back(siblings[end - 1], 0);
  }
}

}  // namespace orrery::editor
