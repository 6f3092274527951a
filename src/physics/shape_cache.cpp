#include "physics/shape_cache.hpp"

#include <Jolt/Physics/Collision/Shape/BoxShape.h>
#include <Jolt/Physics/Collision/Shape/CapsuleShape.h>
#include <Jolt/Physics/Collision/Shape/EmptyShape.h>
#include <Jolt/Physics/Collision/Shape/RotatedTranslatedShape.h>
#include <Jolt/Physics/Collision/Shape/SphereShape.h>
#include <Jolt/Physics/Collision/Shape/StaticCompoundShape.h>

#include <set>

#include <orrery/scene/assets.hpp>

#include "core/schema/binary.hpp"
#include "physics/checks.hpp"
#include "physics/model_shapes.hpp"

namespace orrery::physics {
namespace {

JPH::Ref<JPH::ConvexShape> make_primitive(Collider collider, const glm::vec3& sides) {
  const JPH::Vec3 half = to_jolt(sides).Abs() / 2;
  if (collider == Collider::box) return new JPH::BoxShape{half, rounding(2 * half.ReduceMin())};
  const float radius = half.GetX();
  if (collider == Collider::sphere || half.GetY() <= radius) return new JPH::SphereShape{radius};
  return new JPH::CapsuleShape{half.GetY() - radius, radius};
}

JPH::ShapeRefC make_compound(std::span<const ShapeCache::Member> members) {
  if (members.size() == 1) {
    const auto& [shape, pose] = members[0];
    return new JPH::RotatedTranslatedShape{to_jolt(pose.position), to_jolt(pose.rotation), shape};
  }
  JPH::StaticCompoundShapeSettings settings;
  for (const auto& [shape, pose] : members)
    settings.AddShape(to_jolt(pose.position), to_jolt(pose.rotation), shape.GetPtr());
  const JPH::ShapeSettings::ShapeResult result = settings.Create();
  if (result.HasError())
    refuse("it has too many parts, or parts with too many triangles. Make several bodies of it", Code::limit);
  return result.Get().GetPtr();
}

template <class Map, class Make>
const typename Map::mapped_type& find_or_make(Map& map, const typename Map::key_type& key, Make make) {
  const auto found = map.find(key);
  return (found != map.end() ? found : map.emplace(key, make()).first)->second;
}

}  // namespace

Form::Form(Collider kind, const AssetId& asset, const glm::vec3& stretch, float density)
    : collider(kind),
      model(kind == Collider::hull || kind == Collider::mesh ? asset.value : 0),
      factors{stretch.x, stretch.y, stretch.z},
      relative_density(density) {}

JPH::ShapeRefC ShapeCache::simple(const Form& form, FunctionRef<const Assets*()> assets) {
  const std::scoped_lock lock{mutex_};
  return find_or_make(simple_, form, [&] { return make(form, assets); });
}

JPH::ShapeRefC ShapeCache::compound(std::span<const Member> members) {
  Bytes key;
  ByteWriter writer{key};
  for (const auto& [shape, pose] : members) {
    writer.fixed(reinterpret_cast<std::uintptr_t>(shape.GetPtr()));
    writer.raw(&pose, sizeof pose);
  }
  const std::scoped_lock lock{mutex_};
  return find_or_make(compounds_, key, [&] {
    forget_unused();
    return make_compound(members);
  });
}

std::size_t ShapeCache::size() const {
  const std::scoped_lock lock{mutex_};
  return simple_.size() + compounds_.size();
}

JPH::ShapeRefC ShapeCache::make(const Form& form, FunctionRef<const Assets*()> assets) {
  forget_unused();
  const glm::vec3 factors{form.factors[0], form.factors[1], form.factors[2]};
  const auto model = [&] { return assets()->model(AssetId{form.model}); };
  if (form.collider == Collider::none) return new JPH::EmptyShape;
  if (form.collider == Collider::mesh)
    return scale_mesh(*find_or_make(meshes_, form.model, [&] { return make_mesh(*model()); }), factors);
  const JPH::Ref<JPH::ConvexShape> convex =
      form.collider == Collider::hull
          ? make_hull(find_or_make(corners_, form.model, [&] { return hull_corners(*model()); }), factors)
          : make_primitive(form.collider, factors);
  convex->SetDensity(shape_density * form.relative_density);
  return convex.GetPtr();
}

/// A body that keeps changing size would otherwise fill the cache.
void ShapeCache::forget_unused() {
  if (simple_.size() + compounds_.size() < 2 * kept_ + 256) return;
  const auto is_unused = [](const auto& entry) { return entry.second->GetRefCount() == 1; };
  std::erase_if(compounds_, is_unused);
  std::erase_if(simple_, is_unused);
  std::erase_if(meshes_, is_unused);
  std::set<std::uint64_t> models;
  for (const auto& entry : simple_) models.insert(entry.first.model);
  std::erase_if(corners_, [&](const auto& entry) { return !models.contains(entry.first); });
  kept_ = simple_.size() + compounds_.size();
}

Shapes::Shapes(Game game) : game_(std::move(game)), cache_(game_.service<ShapeCache>()) {
  if (!cache_) refuse("this game has no physics. Call add_physics before making its worlds", Code::misuse);
}

JPH::ShapeRefC Shapes::of(const char* type, Collider collider, const AssetId& model, const glm::vec3& size,
                          const glm::vec3& scale, float relative_density) const {
  check_collider(type, collider, model, size, scale);
  std::shared_ptr<const Assets> of_game;
  return cache_->simple({collider, model, size * scale, relative_density}, [&]() -> const Assets* {
    if (world_) return &world_->service<Assets>();
    of_game = game_.service<Assets>();
    if (!of_game) refuse("a model needs the service Assets. Give one to Game::provide", Code::not_found);
    return of_game.get();
  });
}

JPH::ShapeRefC Shapes::of(const BodyPart& part, const glm::vec3& scale) const {
  check_number("BodyPart.relative_density", part.relative_density, 1e-6F, 1e6F);
  return of("BodyPart", part.collider, part.model, part.size, scale, part.relative_density);
}

JPH::ShapeRefC Shapes::of(const Body& body, const glm::vec3& scale, const BodyAssembly* assembly) const {
  JPH::ShapeRefC own = of("Body", body.collider, body.model, body.size, scale);
  if (!assembly) return own;
  std::vector<ShapeCache::Member> members;
  if (body.collider != Collider::none) members.push_back({own, Transform{}});
  for (const auto& [part, pose] : assembly->members) members.push_back({of(part, pose.scale), pose});
  return cache_->compound(members);
}

}  // namespace orrery::physics
