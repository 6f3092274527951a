#include "physics/model_shapes.hpp"

#include <Jolt/Geometry/ConvexHullBuilder.h>
#include <Jolt/Physics/Collision/Shape/ConvexHullShape.h>
#include <Jolt/Physics/Collision/Shape/MeshShape.h>
#include <Jolt/Physics/Collision/Shape/ScaleHelpers.h>
#include <Jolt/Physics/Collision/Shape/ScaledShape.h>

#include <format>
#include <set>

#include "physics/checks.hpp"

namespace orrery::physics {
namespace {

using Points = JPH::Array<JPH::Vec3>;

/// The corners of a simplified hull of points that span about 1. Empty if they enclose next to no volume.
Points solid_corners(const Points& points) {
  using Result = JPH::ConvexHullBuilder::EResult;
  JPH::ConvexHullBuilder builder{points};
  const char* error = nullptr;
  const Result result = builder.Initialize(max_hull_corners, 0.002F, error);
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

void check_span(const JPH::AABox& bounds) {
  const float span = bounds.GetSize().ReduceMax();
  if (span >= shortest_side && span <= longest_side) return;
  refuse(std::format("its hull or mesh is {} m long. Scale it to between {} and {} m", span, shortest_side,
                     longest_side));
}

}  // namespace

std::vector<glm::vec3> hull_corners(const Model& model) {
  const glm::vec3 centre = model.bounds.centre();
  const float span = to_jolt(model.bounds.size()).ReduceMax();
  Points corners;
  if (span > 0) {
    Points points;
    for (const glm::vec3& position : model.positions()) points.push_back(to_jolt((position - centre) / span));
    corners = solid_corners(points);
    if (corners.empty()) corners = solid_corners(thickened(points));
  }
  if (corners.empty()) refuse("its model has no convex hull. Use another collider");
  std::vector<glm::vec3> placed;
  for (const JPH::Vec3 corner : corners) placed.push_back(to_glm(corner) * span + centre);
  return placed;
}

JPH::Ref<JPH::ConvexShape> make_hull(const std::vector<glm::vec3>& corners, const glm::vec3& factors) {
  JPH::ConvexHullShapeSettings settings;
  JPH::AABox bounds;
  for (const glm::vec3& corner : corners) {
    settings.mPoints.push_back(to_jolt(corner * factors));
    bounds.Encapsulate(settings.mPoints.back());
  }
  check_span(bounds);
  settings.mHullTolerance = 1e-3F * bounds.GetSize().ReduceMin();
  settings.mMaxConvexRadius = rounding(bounds.GetSize().ReduceMin());
  const JPH::ShapeSettings::ShapeResult result = settings.Create();
  if (result.HasError() || !(result.Get()->GetVolume() > 0))
    refuse("its hull has no volume at this scale. Make it larger or less flat");
  return static_cast<JPH::ConvexShape*>(result.Get().GetPtr());
}

JPH::ShapeRefC make_mesh(const Model& model) {
  JPH::TriangleList triangles;
  for (const Part& part : model.parts) {
    const Mesh& mesh = *part.mesh;
    const auto corner = [&](std::size_t at) {
      return to_jolt(glm::vec3{part.transform * glm::vec4{mesh.vertices[mesh.indices[at]].position, 1}});
    };
    const std::size_t mirrored = glm::determinant(glm::mat3{part.transform}) < 0 ? 1 : 0;
    for (std::size_t at = 0; at + 2 < mesh.indices.size(); at += 3)
      triangles.emplace_back(corner(at), corner(at + 1 + mirrored), corner(at + 2 - mirrored));
  }
  // This joins equal corners, so that nothing catches on an inner edge, and drops triangles with no area.
  const JPH::MeshShapeSettings settings{triangles};
  if (settings.mIndexedTriangles.empty())
    refuse("its mesh is empty, as no triangle has an area. Mend the model");
  const JPH::ShapeSettings::ShapeResult result = settings.Create();
  if (result.HasError()) refuse(std::format("its mesh is unusable ({}). Use a hull", result.GetError()));
  return result.Get().GetPtr();
}

JPH::ShapeRefC scale_mesh(const JPH::Shape& mesh, const glm::vec3& factors) {
  if (JPH::ScaleHelpers::IsZeroScale(to_jolt(factors)))
    refuse("its mesh is scaled by less than a millionth along an axis. Raise Transform.scale");
  check_span(mesh.GetLocalBounds().Scaled(to_jolt(factors)));
  return new JPH::ScaledShape{&mesh, to_jolt(factors)};
}

}  // namespace orrery::physics
