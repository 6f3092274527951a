#include "physics/shape_cache.hpp"

#include <Jolt/Geometry/ConvexHullBuilder.h>
#include <Jolt/Physics/Collision/Shape/BoxShape.h>
#include <Jolt/Physics/Collision/Shape/CapsuleShape.h>
#include <Jolt/Physics/Collision/Shape/ConvexHullShape.h>
#include <Jolt/Physics/Collision/Shape/SphereShape.h>

#include <algorithm>
#include <format>
#include <set>

#include <orrery/scene/assets.hpp>

#include "physics/checks.hpp"

namespace orrery::physics {
namespace {

using Points = JPH::Array<JPH::Vec3>;

/// Jolt rounds edges by this much, which makes shallow contacts cheap.
float rounding(float side) { return std::min(JPH::cDefaultConvexRadius, 0.1F * side); }

/// The corners of a simplified hull of points that span about 1. Empty if they enclose next to no volume.
Points solid_corners(const Points& points) {
  using Result = JPH::ConvexHullBuilder::EResult;
  JPH::ConvexHullBuilder builder{points};
  const char* error = nullptr;
  const Result result = builder.Initialize(ShapeCache::max_hull_corners, 0.002F, error);
  if (result != Result::Success && result != Result::MaxVerticesReached) return {};
  JPH::Vec3 centre;
  float volume = 0;
  builder.GetCenterOfMassAndVolume(centre, volume);
  if (volume < 1e-5F) return {};

  std::set<int> used;
  for (const JPH::ConvexHullBuilder::Face* face : builder.GetFaces()) {
    const JPH::ConvexHullBuilder::Edge* edge = face->mFirstEdge;
    do {
      used.insert(edge->mStartIdx);
      edge = edge->mNextEdge;
    } while (edge != face->mFirstEdge);
  }
  Points corners;
  for (const int index : used) corners.push_back(points[index]);
  return corners;
}

/// Gives a sheet or a line a volume, and so a mass.
Points thickened(const Points& points) {
  Points thick;
  for (const JPH::Vec3 point : points) {
    for (const JPH::Vec3 axis : {JPH::Vec3::sAxisX(), JPH::Vec3::sAxisY(), JPH::Vec3::sAxisZ()}) {
      thick.push_back(point + 0.02F * axis);
      thick.push_back(point - 0.02F * axis);
    }
  }
  return thick;
}

std::vector<glm::vec3> corners_of(const Model& model) {
  const glm::vec3 centre = model.bounds.centre();
  const float span = to_jolt(model.bounds.size()).ReduceMax();
  Points corners;
  if (span > 0) {
    Points points;
    for (const glm::vec3& position : model.positions()) points.push_back(to_jolt((position - centre) / span));
    corners = solid_corners(points);
    if (corners.empty()) corners = solid_corners(thickened(points));
  }
  if (corners.empty())
    throw Error{Code::invalid_argument, "its model has no convex hull. Use another collider"};
  std::vector<glm::vec3> placed;
  for (const JPH::Vec3 corner : corners) placed.push_back(to_glm(corner) * span + centre);
  return placed;
}

JPH::ShapeRefC make_hull(const std::vector<glm::vec3>& corners, const glm::vec3& factors) {
  JPH::ConvexHullShapeSettings settings;
  JPH::AABox bounds;
  for (const glm::vec3& corner : corners) {
    settings.mPoints.push_back(to_jolt(corner * factors));
    bounds.Encapsulate(settings.mPoints.back());
  }
  const float span = bounds.GetSize().ReduceMax();
  if (span < shortest_side || span > longest_side) {
    throw Error{Code::invalid_argument, std::format("its hull is {} m long. Scale it to between {} and {} m",
                                                    span, shortest_side, longest_side)};
  }
  settings.mHullTolerance = 1e-3F * bounds.GetSize().ReduceMin();
  settings.mMaxConvexRadius = rounding(bounds.GetSize().ReduceMin());
  const JPH::ShapeSettings::ShapeResult result = settings.Create();
  if (result.HasError() || !(result.Get()->GetVolume() > 0)) {
    throw Error{Code::invalid_argument, "its hull has no volume at this scale. Make it larger or less flat"};
  }
  return result.Get().GetPtr();
}

JPH::ShapeRefC make_primitive(Collider collider, const glm::vec3& sides) {
  const JPH::Vec3 half = to_jolt(sides).Abs() / 2;
  if (collider == Collider::box) return new JPH::BoxShape{half, rounding(2 * half.ReduceMin())};
  const float radius = half.GetX();
  if (collider == Collider::sphere || half.GetY() <= radius) return new JPH::SphereShape{radius};
  return new JPH::CapsuleShape{half.GetY() - radius, radius};
}

}  // namespace

JPH::ShapeRefC ShapeCache::shape(const World& world, const Body& body, const glm::vec3& scale) {
  const bool is_hull = body.collider == Collider::hull;
  const glm::vec3 factors = body.size * scale;
  const Key key{body.collider, is_hull ? body.model.value : 0, factors.x, factors.y, factors.z};
  const std::scoped_lock lock{mutex_};
  if (const auto found = shapes_.find(key); found != shapes_.end()) return found->second;
  forget_unused();
  JPH::ShapeRefC made =
      is_hull ? make_hull(hull_corners(world, body.model), factors) : make_primitive(body.collider, factors);
  shapes_.emplace(key, made);
  return made;
}

const std::vector<glm::vec3>& ShapeCache::hull_corners(const World& world, const AssetId& model) {
  if (const auto found = corners_.find(model.value); found != corners_.end()) return found->second;
  if (model == AssetId{}) throw Error{Code::invalid_argument, "a hull needs a model. Set Body.model"};
  return corners_.emplace(model.value, corners_of(*world.service<Assets>().model(model))).first->second;
}

/// A body that keeps changing size would otherwise fill the cache.
void ShapeCache::forget_unused() {
  if (shapes_.size() < 2 * kept_ + 256) return;
  std::erase_if(shapes_, [](const auto& entry) { return entry.second->GetRefCount() == 1; });
  std::set<std::uint64_t> models;
  for (const auto& entry : shapes_) models.insert(std::get<std::uint64_t>(entry.first));
  std::erase_if(corners_, [&](const auto& entry) { return !models.contains(entry.first); });
  kept_ = shapes_.size();
}

}  // namespace orrery::physics
