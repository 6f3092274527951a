// Places each instance for its world's view, and appends it to its batch's lists for the camera and the sun
// if they may see it.

@group(0) @binding(0) var<storage, read> instances: array<Instance>;
@group(0) @binding(1) var<storage, read> previous: array<Previous>;
@group(0) @binding(2) var<storage, read> spans: array<Span>;
@group(0) @binding(3) var<storage, read> views: array<View>;
@group(0) @binding(4) var<storage, read> batches: array<Batch>;
// One for each list, and a last one for all that the cameras see.
@group(0) @binding(5) var<storage, read_write> counts: array<atomic<u32>>;
@group(0) @binding(6) var<storage, read_write> visible: array<u32>;
@group(0) @binding(7) var<storage, read_write> placed: array<Placed>;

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
  return reaches(box, vec4f(1, 0, 0, 1)) & reaches(box, vec4f(-1, 0, 0, 1))
      & reaches(box, vec4f(0, 1, 0, 1)) & reaches(box, vec4f(0, -1, 0, 1))
      & reaches(box, vec4f(0, 0, 1, 0)) & reaches(box, vec4f(0, 0, -1, 1));
}

// Whether the box reaches further from the middle than this many half widths or heights of the view.
fn passes(box: Box, limit: f32) -> bool {
  return reaches(box, vec4f(1, 0, 0, -limit)) | reaches(box, vec4f(-1, 0, 0, -limit))
      | reaches(box, vec4f(0, 1, 0, -limit)) | reaches(box, vec4f(0, -1, 0, -limit));
}

fn has_list(batch: Batch, list: u32) -> bool {
  return (batch.lists >> list & 1u) != 0u;
}

fn list_number(layer: u32, fit: u32, mirrored: bool) -> u32 {
  return (layer * 3u + fit) * 2u + u32(mirrored);
}

// A batch lacks the lists that nothing on the CPU calls for: the next best is taken.
fn append(i: u32, look: u32, batch: Batch, layer: u32, box: Box, mirrored: bool) {
  var fit = inside;
  if has_list(batch, list_number(layer, across, false)) && passes(box, 1.0) {
    fit = select(across, beyond, has_list(batch, list_number(layer, beyond, false)) && passes(box, 3.0));
  }
  let list = list_number(layer, fit, mirrored && has_list(batch, list_number(layer, fit, true)));
  if !has_list(batch, list) {
    return;
  }
  let place = atomicAdd(&counts[look * lists_per_batch + list], 1u);
  if place < batch.size {
    visible[batch.first + countOneBits(batch.lists & ((1u << list) - 1u)) * batch.size + place] = i;
  }
}

fn view_of(workgroup: u32) -> u32 {
  var view = 0u;
  for (var left = arrayLength(&spans); left > 1u; left -= left / 2u) {
    view += select(0u, left / 2u, spans[view + left / 2u].first_workgroup <= workgroup);
  }
  return view;
}

@compute @workgroup_size(workgroup_size)
fn cull(invocation: Invocation) {
  let view = view_of(workgroup_number(invocation));
  let span = spans[view];
  let row = thread_number(invocation) - span.first_workgroup * workgroup_size;
  if row >= span.count {
    return;
  }
  let i = span.first + row;
  let look = instances[i].look;
  let flags = instances[i].flags;
  if look >= arrayLength(&batches) || (flags & flag_hidden) != 0u {
    return;
  }

  var position = instances[i].position;
  var rotation = instances[i].rotation;
  var scale = instances[i].scale;
  if span.stamp != 0u && previous[i].stamp == span.stamp {
    let was = previous[i];
    position = mix(was.position, position, span.blend);
    rotation = mix(select(was.rotation, -was.rotation, dot(was.rotation, rotation) < 0.0), rotation, span.blend);
    scale = select(scale, mix(was.scale, scale, span.blend), was.scale * scale >= vec3f(0.0));
  }
  let shear = instances[i].shear;
  var axes = axes_of(rotation) * mat3x3f(scale.x, 0.0, 0.0, shear.x, scale.y, 0.0, shear.y, shear.z, scale.z);
  if (flags & flag_faces_camera) != 0u {
    axes = axes_of(views[camera_of(view)].rotation) * axes;
  }

  let half_size = batches[look].half_size;
  let centre = vec4f(position + axes * batches[look].centre, 1.0);
  let to_faces = mat3x4f(vec4f(axes[0] * half_size.x, 0.0), vec4f(axes[1] * half_size.y, 0.0),
                         vec4f(axes[2] * half_size.z, 0.0));
  let to_camera = views[camera_of(view)].to_clip;
  let to_sun = views[sun_of(view)].to_clip;
  let camera_box = Box(to_camera * centre, to_camera * to_faces);
  let sun_box = Box(to_sun * centre, to_sun * to_faces);
  let is_seen = span.culling == 0u || in_view(camera_box);
  let shades = span.shadows != 0u && (flags & flag_casts_shadow) != 0u && (span.culling == 0u || in_view(sun_box));
  if !is_seen && !shades {
    return;
  }

  let batch = batches[look];
  var blue_and_alpha = unpack2x16float(instances[i].tint_ba);
  if blue_and_alpha.y <= 0.0 {
    return;
  }
  if !has_list(batch, list_number(see_through_layer, inside, false)) {
    blue_and_alpha.y = 1.0;
  }
  let alpha = blue_and_alpha.y;
  let mirrored = (u32(scale.x < 0.0) + u32(scale.y < 0.0) + u32(scale.z < 0.0)) % 2u == 1u;
  placed[i] = Placed(position, view, axes[0], flags, axes[1], instances[i].tint_rg, axes[2],
                     pack2x16float(blue_and_alpha));
  if is_seen {
    atomicAdd(&counts[arrayLength(&counts) - 1u], 1u);
    if alpha >= opaque {
      append(i, look, batch, solid_layer, camera_box, mirrored);
    }
    if alpha < opaque || batch.see_through != 0u {
      append(i, look, batch, see_through_layer, camera_box, mirrored);
    }
  }
  if shades && alpha >= 0.5 {
    append(i, look, batch, shadow_layer, sun_box, mirrored);
  }
}
