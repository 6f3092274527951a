#pragma once

#include <orrery/core/detail/binding.hpp>

namespace orrery {
class World;
class WorldView;
}  // namespace orrery

namespace orrery::detail {

struct Match;
struct Plan;

/// The time during which user code holds references into a live world. Structural changes wait for the
/// outermost scope's `close`, and those made in a scope are cancelled if it ends without one.
class Scope {
 public:
  /// How much was waiting at some moment.
  struct Mark {
    std::size_t commands = 0;
    std::size_t reserved = 0;
  };

  /// `world` is null where nothing can change, as in a snapshot.
  Scope(World* world, const Plan* plan);
  ~Scope() {
    if (world_) abandon();
  }
  Scope(const Scope&) = delete;
  Scope& operator=(const Scope&) = delete;

  void close();
  /// Whether this scope or one around it holds const references to that component.
  bool reads(const Type& type) const;

 protected:
  World* world_;
  const Plan* plan_;

 private:
  void abandon() noexcept;

  const Scope* outer_ = nullptr;
  Mark start_;
};

/// Walks the rows of a query, a block at a time.
class Loop : public Scope {
 public:
  Loop(const WorldView& view, const Plan& plan);

  /// Fills `batch`. After the last one, it closes the scope and returns false.
  bool next();

  Batch batch;

 private:
  void prefetch() const;

  const WorldView* view_;
  const Match* match_;
  std::uint32_t row_ = 0;
};

}  // namespace orrery::detail
