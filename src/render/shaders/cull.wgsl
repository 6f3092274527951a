// Appends each instance's slot to its batch's list, for each of its world's views that may see it.

@group(0) @binding(0) var<storage, read> instances: array<Instance>;
@group(0) @binding(1) var<storage, read> views: array<View>;
@group(0) @binding(2) var<storage, read> batches: array<Batch>;
@group(0) @binding(3) var<storage, read_write> counts: array<atomic<u32>>;
@group(0) @binding(4) var<storage, read_write> visible: array<u32>;

// A box in a view's clip space: its centre, and the three vectors from there to its faces.
struct Box {
  centre: vec4f,
  axes: mat3x4f,
}

// Whether part of the box is on the plane's positive side. False for a box with a NaN.
fn reaches(box: Box, plane: vec4f) -> bool {
  return dot(plane, box.centre) + dot(abs(plane * box.axes), vec3f(1.0)) >= 0.0;
}

fn in_view(box: Box) -> bool {
  return reaches(box, vec4f(1, 0, 0, 1)) && reaches(box, vec4f(-1, 0, 0, 1))
      && reaches(box, vec4f(0, 1, 0, 1)) && reaches(box, vec4f(0, -1, 0, 1))
      && reaches(box, vec4f(0, 0, 1, 0)) && reaches(box, vec4f(0, 0, -1, 1));
}

// Whether the box reaches more than a whole tile past an edge of its own.
fn spills(box: Box) -> bool {
  return reaches(box, vec4f(1, 0, 0, -3)) || reaches(box, vec4f(-1, 0, 0, -3))
      || reaches(box, vec4f(0, 1, 0, -3)) || reaches(box, vec4f(0, -1, 0, -3));
}

@compute @workgroup_size(workgroup_size)
fn cull(@builtin(global_invocation_id) id: vec3u) {
  let slot = id.x;
  if slot >= arrayLength(&instances) || instances[slot].batch == no_batch {
    return;
  }
  let instance = instances[slot];
  let batch = batches[instance.batch];
  let axes = instance_axes(instance);
  let centre = vec4f(instance.position + axes * batch.centre, 1.0);
  let to_faces = mat3x4f(vec4f(axes[0] * batch.half_size.x, 0.0), vec4f(axes[1] * batch.half_size.y, 0.0),
                         vec4f(axes[2] * batch.half_size.z, 0.0));

  for (var viewer = 0u; viewer < viewers; viewer++) {
    let to_clip = views[instance.world * viewers + viewer].to_clip;
    let box = Box(to_clip * centre, to_clip * to_faces);
    if in_view(box) {
      let list = viewer + select(0u, viewers, batch.lists > viewers && spills(box));
      let place = atomicAdd(&counts[instance.batch * lists_per_batch + list], 1u);
      visible[batch.first + list * batch.size + place] = slot;
    }
  }
}
