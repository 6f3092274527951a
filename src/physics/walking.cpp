#include "physics/walking.hpp"

#include <algorithm>

#include "physics/surroundings.hpp"

namespace orrery::physics {
namespace {

using JPH::Vec3;

/// As Jolt's for other bodies, in metres a second.
constexpr float top_speed = 500;
/// A shorter way than this, in metres, is rounding.
constexpr float no_way = 2e-4F;
/// A lower speed than this, in metres a second, is none.
constexpr float no_speed = 1e-3F;
/// A contact whose normal rises by less than this is with a wall.
constexpr float least_flatness = 0.05F;
/// More than Jolt rounds an edge by, in metres.
constexpr float edge_size = 0.06F;

Vec3 up_from(const glm::vec3& gravity) { return (-to_jolt(gravity)).NormalizedOr(Vec3::sAxisY()); }

Vec3 at_most(float length, Vec3 v) { return v.Length() > length ? v * (length / v.Length()) : v; }

JPH::CharacterVirtualSettings settings_of(const BodyPlan& plan, Vec3 up) {
  JPH::CharacterVirtualSettings settings;
  settings.mShape = plan.shape;
  settings.mUp = up;
  settings.mMass = plan.body.mass;
  settings.mMaxStrength = plan.character->strength;
  settings.mMaxSlopeAngle = JPH::DegreesToRadians(plan.character->max_slope_degrees);
  return settings;
}

/// One step of one character.
class Stride {
 public:
  Stride(Bodies& bodies, BodyId id, const glm::vec3& gravity, float seconds, JPH::TempAllocator& memory)
      : bodies_(bodies),
        body_(bodies[id]),
        plan_(bodies.plan(id)),
        gravity_(to_jolt(gravity)),
        up_(up_from(gravity)),
        seconds_(seconds),
        memory_(memory),
        surroundings_(bodies, id),
        settings_(settings_of(plan_, up_)),
        mover_(&settings_, body_.GetPosition(), body_.GetRotation(), &bodies.system()) {
    mover_.SetCharacterVsCharacterCollision(&surroundings_);
    mover_.SetListener(&surroundings_);
  }

  Footing take() {
    mover_.RefreshContacts(surroundings_, {}, {}, {}, memory_);
    const bool stays_down = plan_.link.grounded && pull().Dot(up_) <= 0;
    const std::optional<Ground> left = stays_down ? step_down_to_ground() : std::nullopt;
    const Vec3 start = mover_.GetPosition();
    const Vec3 wanted = at_most(top_speed, left ? velocity_on(*left) : velocity_in_the_air());
    const std::optional<Ground> reached = left ? walk(wanted, *left) : fly(wanted);
    settle(reached.has_value(),
           reached_velocity(wanted, mover_.GetPosition() - start, left.has_value(), reached));
    return reached ? Footing{bodies_.plan(reached->body).entity, to_glm(reached->normal)} : Footing{};
  }

 private:
  using Contact = JPH::CharacterVirtual::Contact;

  struct Ground {
    BodyId body;
    Vec3 point;
    Vec3 normal;
    Vec3 velocity;
    bool is_edge = false;
  };

  Vec3 level(Vec3 v) const { return v - up_ * v.Dot(up_); }
  /// The acceleration by gravity and its `Force`.
  Vec3 pull() const { return gravity_ + to_jolt(plan_.force.linear) / plan_.body.mass; }
  /// The velocity along the ground that is this one when seen from above.
  Vec3 along(const Ground& ground, Vec3 across) const {
    return across + up_ * ((ground.velocity - across).Dot(ground.normal) / ground.normal.Dot(up_));
  }

  /// A round foot meets the edge of a stair at a steep angle. What counts there is the tread behind the edge.
  std::optional<Ground> ground_at(const Contact& contact) const {
    Ground ground{contact.mBodyB.GetIndex(), contact.mPosition, contact.mSurfaceNormal,
                  mover_.GetGroundVelocity(), mover_.IsSlopeTooSteep(contact.mContactNormal)};
    if (mover_.IsSlopeTooSteep(ground.normal)) {
      const Vec3 above = ground.point + (up_ - level(contact.mContactNormal).NormalizedOr(up_)) * edge_size;
      ground.normal =
          surroundings_.surface_along(contact.mBodyB, above, up_ * (-2 * edge_size)).value_or(-up_);
    }
    return mover_.IsSlopeTooSteep(ground.normal) ? std::nullopt : std::optional{ground};
  }

  /// The flattest thing under it that it can stand on.
  std::optional<Ground> ground() const {
    std::optional<Ground> best;
    const Contact* any = nullptr;
    Vec3 support = Vec3::sZero();
    float flattest = 0;
    for (const Contact& contact : mover_.GetActiveContacts()) {
      const float flatness = contact.mContactNormal.Dot(up_);
      if (!contact.mHadCollision || contact.mWasDiscarded || flatness < least_flatness) continue;
      any = &contact;
      support += contact.mContactNormal;
      if (const std::optional<Ground> found = flatness > flattest ? ground_at(contact) : std::nullopt) {
        best = found;
        flattest = flatness;
      }
    }
    if (best || !any || mover_.IsSlopeTooSteep(support.Normalized())) return best;
    // It is wedged between slopes that are each too steep.
    return Ground{any->mBodyB.GetIndex(), any->mPosition, up_, mover_.GetGroundVelocity(), true};
  }

  /// Slides along whatever is in the way.
  void slide(Vec3 velocity, Vec3 weight) {
    mover_.SetLinearVelocity(velocity);
    mover_.Update(seconds_, weight, surroundings_, {}, {}, {}, memory_);
  }

  /// Goes straight to the first thing on a way. False, without moving, if there is none.
  bool drop(Vec3 way) { return mover_.StickToFloor(way, surroundings_, {}, {}, {}, memory_); }

  std::optional<Ground> step_down_to_ground() {
    if (const std::optional<Ground> here = ground()) return here;
    drop(-up_ * std::max(plan_.character->step_height, edge_size));
    return ground();
  }

  /// The change that brings a velocity towards the one that it wants.
  Vec3 steering(Vec3 velocity) const {
    return at_most(plan_.character->acceleration * seconds_,
                   level(to_jolt(plan_.character->walk) - velocity));
  }

  Vec3 velocity_on(const Ground& ground) const {
    const Vec3 across = level(to_jolt(plan_.velocity.linear) + pull() * seconds_);
    return along(ground, across + steering(across - ground.velocity));
  }

  Vec3 velocity_in_the_air() const {
    const Vec3 velocity = to_jolt(plan_.velocity.linear) + pull() * seconds_;
    Vec3 change = steering(velocity);
    // It cannot brake on a slope that is too steep. A wall is no such slope.
    if (mover_.IsSupported() && mover_.GetGroundNormal().Dot(up_) > least_flatness) {
      const Vec3 downhill = level(mover_.GetGroundNormal()).NormalizedOr(Vec3::sZero());
      change -= downhill * std::min(change.Dot(downhill), 0.0F);
    }
    return velocity + change;
  }

  std::optional<Ground> fly(Vec3 velocity) {
    slide(mover_.CancelVelocityTowardsSteepSlopes(velocity), gravity_);
    const std::optional<Ground> met = ground();
    return met && (velocity - met->velocity).Dot(met->normal) <= no_speed ? met : std::nullopt;
  }

  std::optional<Ground> walk(Vec3 velocity, const Ground& from) {
    const Vec3 goal = mover_.GetPosition() + velocity * seconds_;
    // Ground that sinks has yet to take this step, and would be in the way. The next step follows it down.
    velocity -= up_ * std::min(from.velocity.Dot(up_), 0.0F);
    // Pressing straight into the ground keeps its contact, and does not slide.
    if (!from.is_edge) velocity -= from.normal * gravity_.Length() * seconds_;
    slide(velocity, gravity_);
    const std::optional<Ground> reached = step_down_to_ground();
    const Vec3 missing = level(goal - mover_.GetPosition());
    const bool held_up = missing.Length() > no_way && missing.Dot(to_jolt(plan_.character->walk)) > 0;
    const std::optional<Ground> higher = held_up ? step_up(missing, from) : std::nullopt;
    return higher ? higher : reached;
  }

  /// Tries the rest of a way from a step higher. Jolt's own way up stairs stalls when they are met at a
  /// slant.
  std::optional<Ground> step_up(Vec3 way, const Ground& from) {
    const float height = plan_.character->step_height;
    const Vec3 start = mover_.GetPosition();
    if (!drop(up_ * height)) mover_.SetPosition(start + up_ * height);
    const float lift = (mover_.GetPosition() - start).Dot(up_);
    mover_.SetMaxStrength(0);  // It has had its push.
    // Any less would leave the edge within the gap that it keeps, where the way down would miss it.
    slide(way * (std::max(1.25F * mover_.GetCharacterPadding() / way.Length(), 1.0F) / seconds_),
          Vec3::sZero());
    const std::optional<Ground> tread = drop(-up_ * lift) ? ground() : std::nullopt;
    const bool rose = (mover_.GetPosition() - start).Dot(up_) > no_way;
    if (tread && rose && (tread->point - from.point).Dot(up_) <= height + no_way) return tread;
    mover_.SetPosition(start);
    return std::nullopt;
  }

  /// What obstacles left of a velocity. Stepping up or out of something moves it, but gives it no speed.
  Vec3 reached_velocity(Vec3 wanted, Vec3 way, bool was_grounded, const std::optional<Ground>& ground) const {
    const auto allowed = [&](Vec3 velocity, Vec3 gone) {
      return (gone - velocity * seconds_).Length() < no_way ? velocity
                                                            : at_most(velocity.Length(), gone / seconds_);
    };
    if (!ground && !was_grounded) return allowed(wanted, way);
    const Vec3 across = allowed(level(wanted), level(way));
    return ground ? along(*ground, across) : across + up_ * std::min(wanted.Dot(up_), 0.0F);
  }

  void settle(bool grounded, Vec3 velocity) {
    const bool held = grounded || gravity_ == Vec3::sZero();
    const bool idle =
        level(to_jolt(plan_.character->walk)) == Vec3::sZero() && plan_.force.linear == glm::vec3{0};
    const bool still = (mover_.GetPosition() - body_.GetPosition()).Length() < no_way;
    const bool rests = held && idle && still && velocity.Length() < no_speed;
    plan_.link.grounded = grounded;
    plan_.velocity = {rests ? glm::vec3{0} : to_glm(velocity)};
    if (rests) return bodies_.interface().DeactivateBody(body_.GetID());
    // What lies on it would otherwise sleep on in the air.
    if (!body_.IsActive() || !still) bodies_.wake_around(plan_.link.id);
    bodies_.interface().SetPosition(body_.GetID(), mover_.GetPosition(), JPH::EActivation::Activate);
  }

  Bodies& bodies_;
  const JPH::Body& body_;
  BodyPlan& plan_;
  Vec3 gravity_;
  Vec3 up_;
  float seconds_;
  JPH::TempAllocator& memory_;
  Surroundings surroundings_;
  JPH::CharacterVirtualSettings settings_;
  JPH::CharacterVirtual mover_;
};

}  // namespace

void walk_characters(Bodies& bodies, const glm::vec3& gravity, float seconds, JPH::TempAllocator& memory,
                     std::map<Entity, Footing>& footings) {
  const auto is_awake = [&](BodyId id) { return bodies[id].IsActive(); };
  for (const BodyId id : bodies.characters()) {
    if (!is_awake(id) && std::ranges::none_of(bodies.near(id, Among::solids), is_awake)) continue;
    footings[bodies.plan(id).entity] = Stride{bodies, id, gravity, seconds, memory}.take();
    bodies.stir(id);
  }
}

void push_character(BodyPlan& plan, const glm::vec3& velocity, const glm::vec3& gravity) {
  const Vec3 up = up_from(gravity);
  const float rise_before = std::max(to_jolt(plan.velocity.linear).Dot(up), 0.0F);
  if (to_jolt(velocity).Dot(up) > rise_before + no_speed) plan.link.grounded = false;
  plan.velocity = {to_glm(at_most(top_speed, to_jolt(velocity)))};
}

}  // namespace orrery::physics
