// Moves packed parts of records to their places. uploader.hpp has the layout of each kind of value.

@group(0) @binding(0) var<storage, read> values: array<u32>;
// The sync's stamp. Then an index for each value or, where that is shorter, a pair for each range of
// neighbours: its first value's number, and that one's index.
@group(0) @binding(1) var<storage, read> places: array<u32>;
@group(0) @binding(2) var<storage, read_write> instances: array<Instance>;
@group(0) @binding(3) var<storage, read_write> previous: array<Previous>;

const nowhere = 0xffffffffu;

fn place_of(value: u32, words: u32) -> u32 {
  let count = arrayLength(&values) / words;
  let entries = arrayLength(&places) - 1u;
  if value >= count {
    return nowhere;
  }
  if entries == count {
    return places[1u + value];
  }
  var range = 0u;
  for (var left = entries / 2u; left > 1u; left -= left / 2u) {
    range += select(0u, left / 2u, places[1u + 2u * (range + left / 2u)] <= value);
  }
  return places[2u + 2u * range] + value - places[1u + 2u * range];
}

fn vec3_at(word: u32) -> vec3f {
  return bitcast<vec3f>(vec3u(values[word], values[word + 1u], values[word + 2u]));
}

@compute @workgroup_size(workgroup_size)
fn scatter_pose(invocation: Invocation) {
  let i = place_of(thread_number(invocation), 10u);
  if i == nowhere {
    return;
  }
  if places[0] != 0u {
    previous[i] = Previous(instances[i].position, places[0], instances[i].rotation, instances[i].scale, 0u);
  }
  let word = thread_number(invocation) * 10u;
  instances[i].position = vec3_at(word);
  instances[i].rotation = vec4f(vec3_at(word + 3u), bitcast<f32>(values[word + 6u]));
  instances[i].scale = vec3_at(word + 7u);
}

@compute @workgroup_size(workgroup_size)
fn scatter_look(invocation: Invocation) {
  let i = place_of(thread_number(invocation), 5u);
  if i == nowhere {
    return;
  }
  let word = thread_number(invocation) * 5u;
  let flags = values[word + 2u];
  instances[i].slot = values[word];
  instances[i].look = values[word + 1u];
  instances[i].flags = flags & ~(is_new_bit | jumps_bit | keeps_tint_bit);
  if (flags & keeps_tint_bit) == 0u {
    instances[i].tint_rg = values[word + 3u];
    instances[i].tint_ba = values[word + 4u];
  }
  if (flags & (is_new_bit | jumps_bit)) != 0u {
    previous[i].stamp = 0u;
  }
  if (flags & is_new_bit) != 0u {
    instances[i].velocity = vec3f();
    instances[i].angular_velocity = vec3f();
    instances[i].shear = vec3f();
  }
}

@compute @workgroup_size(workgroup_size)
fn scatter_velocity(invocation: Invocation) {
  let i = place_of(thread_number(invocation), 6u);
  if i != nowhere {
    instances[i].velocity = vec3_at(thread_number(invocation) * 6u);
    instances[i].angular_velocity = vec3_at(thread_number(invocation) * 6u + 3u);
  }
}

@compute @workgroup_size(workgroup_size)
fn scatter_shear(invocation: Invocation) {
  let i = place_of(thread_number(invocation), 3u);
  if i != nowhere {
    instances[i].shear = vec3_at(thread_number(invocation) * 3u);
  }
}

// The value is the index of a record that no other thread writes.
@compute @workgroup_size(workgroup_size)
fn scatter_move(invocation: Invocation) {
  let i = place_of(thread_number(invocation), 1u);
  if i != nowhere {
    instances[i] = instances[values[thread_number(invocation)]];
    previous[i] = previous[values[thread_number(invocation)]];
  }
}
