// Comes before every other shader, and after the declarations generated from records.hpp.

// An instance's rotation and scale. The quaternion may have any length but zero.
fn instance_axes(instance: Instance) -> mat3x3f {
  let q = instance.rotation;
  let d = q * (2.0 / dot(q, q));
  return mat3x3f(
    vec3f(1.0 - q.y * d.y - q.z * d.z, q.x * d.y + q.w * d.z, q.x * d.z - q.w * d.y) * instance.scale.x,
    vec3f(q.x * d.y - q.w * d.z, 1.0 - q.x * d.x - q.z * d.z, q.y * d.z + q.w * d.x) * instance.scale.y,
    vec3f(q.x * d.z + q.w * d.y, q.y * d.z - q.w * d.x, 1.0 - q.x * d.x - q.y * d.y) * instance.scale.z,
  );
}
