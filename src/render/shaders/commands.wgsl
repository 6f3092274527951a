// Gives each indirect draw the number of instances that culling left in its list.

@group(0) @binding(0) var<storage, read> draws: array<Draw>;
@group(0) @binding(1) var<storage, read> counts: array<u32>;
@group(0) @binding(2) var<storage, read_write> commands: array<Command>;

@compute @workgroup_size(workgroup_size)
fn write_commands(@builtin(global_invocation_id) id: vec3u) {
  if id.x < arrayLength(&draws) {
    let draw = draws[id.x];
    commands[id.x] = Command(draw.index_count, counts[draw.list], 0u, 0u, 0u);
  }
}
