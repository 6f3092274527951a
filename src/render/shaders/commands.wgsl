// Gives each indirect draw the number of instances that culling left in its list.

@group(0) @binding(0) var<storage, read> draws: array<Draw>;
@group(0) @binding(1) var<storage, read> counts: array<u32>;
@group(0) @binding(2) var<storage, read> batches: array<Batch>;
@group(0) @binding(3) var<storage, read_write> commands: array<Command>;
@group(0) @binding(4) var<storage, read_write> seen_in_frame: u32;

@compute @workgroup_size(workgroup_size)
fn write_commands(invocation: Invocation) {
  let i = thread_number(invocation);
  if i < arrayLength(&draws) {
    let draw = draws[i];
    let count = min(counts[draw.list], batches[draw.list / lists_per_batch].size);
    commands[i] = Command(draw.index_count, count, 0u, 0u, 0u);
  }
  if i == 0u {
    seen_in_frame += counts[arrayLength(&counts) - 1u];
  }
}
