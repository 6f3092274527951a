// Follows a user's pass, so that the line numbers in messages are the user's own.

@group(0) @binding(0) var<storage, read_write> instances: array<Instance>;
@group(0) @binding(1) var<storage, read> frame: Frame;
@group(0) @binding(2) var<storage, read> parameters: Parameters;

const no_instance = 0xffffffffu;

fn set_tint(i: u32, tint: vec4f) {
  instances[i].tint_rg = pack2x16float(tint.rg);
  instances[i].tint_ba = pack2x16float(tint.ba);
}

@compute @workgroup_size(orrery_workgroup_size)
fn orrery_main(@builtin(global_invocation_id) id: vec3u, @builtin(num_workgroups) workgroups: vec3u) {
  let i = id.y * workgroups.x * orrery_workgroup_size + id.x;
  if i < arrayLength(&instances) && instances[i].look != no_look {
    update(i);
  }
}
