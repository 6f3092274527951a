// Comes before every other shader, and after the declarations generated from records.hpp.

fn instance_axes(instance: Instance) -> mat3x3f {
  return mat3x3f(instance.x_axis, instance.y_axis, instance.z_axis);
}

fn instance_tint(instance: Instance) -> vec4f {
  return vec4f(unpack2x16float(instance.tint_rg), unpack2x16float(instance.tint_ba));
}
