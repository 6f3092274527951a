// Moves packed, changed records to their slots.

@group(0) @binding(0) var<storage, read> changed: array<Instance>;
@group(0) @binding(1) var<storage, read> slots: array<u32>;
@group(0) @binding(2) var<storage, read_write> instances: array<Instance>;

@compute @workgroup_size(workgroup_size)
fn scatter(@builtin(global_invocation_id) id: vec3u) {
  if id.x < arrayLength(&slots) {
    instances[slots[id.x]] = changed[id.x];
  }
}
