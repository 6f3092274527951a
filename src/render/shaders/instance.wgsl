// Follows the generated `Instance`, in users' passes too.

fn tint_of(instance: Instance) -> vec4f {
  return vec4f(unpack2x16float(instance.tint_rg), unpack2x16float(instance.tint_ba));
}

fn tag_of(instance: Instance) -> u32 {
  return instance.flags >> flag_tag_shift;
}

// The axes of a quaternion of any length. Zero counts as no rotation.
fn axes_of(rotation: vec4f) -> mat3x3f {
  let q = rotation;
  let s = 2.0 / max(dot(q, q), 1e-30);
  return mat3x3f(
      1.0 - s * (q.y * q.y + q.z * q.z), s * (q.x * q.y + q.w * q.z), s * (q.x * q.z - q.w * q.y),
      s * (q.x * q.y - q.w * q.z), 1.0 - s * (q.x * q.x + q.z * q.z), s * (q.y * q.z + q.w * q.x),
      s * (q.x * q.z + q.w * q.y), s * (q.y * q.z - q.w * q.x), 1.0 - s * (q.x * q.x + q.y * q.y));
}
