// Each sprite circles the middle at its own distance, and is pushed aside by the balls.

fn update(i: u32) {
  if (instances[i].flags & flag_owns_transform) == 0u {
    return;
  }
  let dt = min(frame.dt, 0.1);
  var position = instances[i].position;
  var velocity = instances[i].velocity;

  // A sprite's colour says where it belongs: the redder, the nearer the middle.
  let home = 1.0 + 8.5 * sqrt(max(1.0 - tint_of(instances[i]).r, 0.0) / 0.95);
  let height = 0.15 + 0.7 * fract(f32(instances[i].slot % 4096u) * 0.618034);
  let radius = max(length(position.xz), 0.001);
  let outward = vec3f(position.x, 0.0, position.z) / radius;
  let around = vec3f(-outward.z, 0.0, outward.x);
  let wanted = around * 2.5 + outward * (home - radius) * 0.8 + vec3f(0.0, height - position.y, 0.0);
  velocity = mix(velocity, wanted, 1.0 - exp(-3.0 * dt));
  position += velocity * dt;

  for (var n = 0u; n < parameters.balls_count; n++) {
    let ball = parameters.balls[n];
    let away = position - instances[ball].position;
    let gap = length(away) - 0.5 * instances[ball].scale.x - 0.3;
    if gap < 0.0 {
      let normal = normalize(away);
      position -= normal * gap;
      velocity += normal * max(dot(instances[ball].velocity - velocity, normal) * 1.5, 0.0);
    }
  }
  instances[i].position = vec3f(position.x, max(position.y, 0.05), position.z);
  instances[i].velocity = velocity;
}
