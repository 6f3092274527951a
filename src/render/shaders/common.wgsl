// Comes before each of this module's shaders, and after the declarations generated from records.hpp.

// A dispatch is cut into rows, since a device limits its width.
struct Invocation {
  @builtin(workgroup_id) workgroup: vec3u,
  @builtin(num_workgroups) workgroups: vec3u,
  @builtin(local_invocation_index) thread: u32,
}

fn workgroup_number(invocation: Invocation) -> u32 {
  return invocation.workgroup.y * invocation.workgroups.x + invocation.workgroup.x;
}

fn thread_number(invocation: Invocation) -> u32 {
  return workgroup_number(invocation) * workgroup_size + invocation.thread;
}

// Each view has two `View` records.
fn camera_of(view: u32) -> u32 {
  return 2u * view;
}

fn sun_of(view: u32) -> u32 {
  return 2u * view + 1u;
}

// The corners of one triangle that covers the viewport.
@vertex
fn cover(@builtin(vertex_index) corner: u32) -> @builtin(position) vec4f {
  return vec4f(vec2f(vec2u(corner & 1u, corner >> 1u)) * 4.0 - 1.0, 0.0, 1.0);
}
