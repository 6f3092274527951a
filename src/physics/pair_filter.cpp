/// Compiled without RTTI, since it derives from a class of Jolt's library, which has none.

#include "physics/bodies.hpp"

namespace orrery::physics {
namespace {

class PairFilter final : public JPH::GroupFilter {
 public:
  explicit PairFilter(const Bodies& bodies) : bodies_(bodies) {}

  bool CanCollide(const JPH::CollisionGroup& a, const JPH::CollisionGroup& b) const override {
    return bodies_.meet(a.GetGroupID(), b.GetGroupID());
  }

 private:
  const Bodies& bodies_;
};

}  // namespace

JPH::Ref<JPH::GroupFilter> make_pair_filter(const Bodies& bodies) { return new PairFilter{bodies}; }

}  // namespace orrery::physics
