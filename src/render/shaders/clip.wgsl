// Follows draw.wgsl. A wide floor would be rasterised over every other world's tile only to be
// discarded there, at a cost of worlds times pixels, and wgpu-native has no clip distances. So these
// vertex stages cut each triangle to its tile, and give the result as a fan.

@group(1) @binding(3) var<storage, read> corners: array<Corner>;

// The cut lies a little outside the tile, so that its rounding is never seen.
const cut_at = 1.05;

// A point of a triangle. Two triangles that share an edge compute the same `position` for its cut,
// which the weights of their different corners would not give; so no crack opens between them.
struct Point {
  position: vec3f,
  clip: vec4f,
  weights: vec3f,
}

struct Polygon {
  points: array<Point, 7>,
  size: u32,
}

fn crossing(kept: Point, lost: Point, plane: vec4f) -> Point {
  let t = dot(plane, kept.clip) / (dot(plane, kept.clip) - dot(plane, lost.clip));
  return Point(mix(kept.position, lost.position, t), mix(kept.clip, lost.clip, t),
               mix(kept.weights, lost.weights, t));
}

fn append(polygon: ptr<function, Polygon>, point: Point) {
  if polygon.size < 7u {
    polygon.points[polygon.size] = point;
    polygon.size++;
  }
}

// Keeps the part on the plane's positive side.
fn cut(polygon: ptr<function, Polygon>, plane: vec4f) {
  var result: Polygon;
  for (var i = 0u; i < polygon.size; i++) {
    let here = polygon.points[i];
    let next = polygon.points[(i + 1u) % polygon.size];
    let keeps_next = dot(plane, next.clip) >= 0.0;
    if dot(plane, here.clip) >= 0.0 {
      append(&result, here);
      if !keeps_next {
        append(&result, crossing(here, next, plane));
      }
    } else if keeps_next {
      append(&result, crossing(next, here, plane));
    }
  }
  *polygon = result;
}

fn clipped_vertex(index: u32, listed: u32, view: u32) -> Vertex {
  let instance = instances[listed];
  let to_clip = views[view].to_clip;
  let first = index / vertices_per_clipped_triangle * 3u;
  var polygon: Polygon;
  for (var i = 0u; i < 3u; i++) {
    let position = corners[first + i].position;
    let clip = to_clip * vec4f(world_position(instance, position), 1.0);
    append(&polygon, Point(position, clip, vec3f(vec3u(i) == vec3u(0, 1, 2))));
  }
  for (var side = 0u; side < 4u; side++) {
    let inward = vec4f(vec4u(side) == vec4u(0, 1, 2, 3));
    cut(&polygon, vec4f(inward.xy - inward.zw, 0.0, cut_at));
  }

  // The fan's spare triangles repeat a point, and so cover nothing.
  let in_fan = index % vertices_per_clipped_triangle;
  let wanted = select(in_fan / 3u + in_fan % 3u, 0u, in_fan % 3u == 0u);
  let point = polygon.points[min(wanted, max(polygon.size, 1u) - 1u)];
  let a = corners[first];
  let b = corners[first + 1u];
  let c = corners[first + 2u];
  return Vertex(point.position, mat3x3f(a.normal, b.normal, c.normal) * point.weights,
                mat3x2f(a.u, a.v, b.u, b.v, c.u, c.v) * point.weights,
                mat3x4f(a.colour, b.colour, c.colour) * point.weights, listed);
}

@vertex
fn clipped_lit_vertex(@builtin(vertex_index) index: u32, @location(4) listed: u32) -> LitFragment {
  return for_camera(clipped_vertex(index, listed, camera_of(instances[listed].view)));
}

@vertex
fn clipped_shadow_vertex(@builtin(vertex_index) index: u32, @location(4) listed: u32) -> ShadowFragment {
  return for_sun(clipped_vertex(index, listed, sun_of(instances[listed].view)));
}
