#pragma once

#include <span>
#include <string>
#include <unordered_map>
#include <vector>

#include <orrery/scene/compare.hpp>

#include "editor/model/document.hpp"

namespace orrery::editor {

/// Two scenes as they were when it was made, which visits every entity. Make another when a document's
/// `revision` changes.
class Comparison {
 public:
  /// A `Difference`'s `before` is the left, and its `after` the right.
  enum class Side : std::uint8_t { left, right };

  Comparison(const Document& left, const Document& right);
  /// With the document on the right, and on the left its file as it is on disk now. Throws if it has none, or
  /// that cannot be loaded.
  static Comparison with_saved(const Document& document);

  const std::vector<Difference>& differences() const { return differences_; }
  /// To draw.
  const Snapshot& world(Side side) const { return half(side).world; }
  /// The entity that a difference is about, or null if that side has none.
  Entity entity(Side side, const Difference& difference) const;

  /// A command that makes `into`, which is the other side's document, agree with `from` in these. An entity
  /// comes with the ancestors and the referents that it needs, and goes with its descendants. A prefab's
  /// definition is taken whole. Throws if `into` has changed since the comparison was made.
  void take(std::span<const Difference> taken, Side from, Document& into) const;

 private:
  struct Half {
    Half(Snapshot snapshot, const Scene& prefabs);
    explicit Half(const Document& from);

    Snapshot world;
    Scene scene;
    std::vector<Entity> entities;                         ///< In the scene's order.
    std::unordered_map<std::string, std::size_t> places;  ///< By id.
    DocumentId document = 0;
    std::uint64_t revision = 0;
  };
  class Taking;

  Comparison(Half left, Half right);
  const Half& half(Side side) const { return side == Side::left ? left_ : right_; }

  Half left_;
  Half right_;
  std::vector<Difference> differences_;
};

}  // namespace orrery::editor
