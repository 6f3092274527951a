// Draws all the views of a round at once. The vertex stage moves each into its tile of the atlas, and the
// fragment stage drops what falls outside that tile.

// Sampling a texture, and being able to discard, are compiled in only where they are needed.
override crosses_tile = true;
override has_holes = true;
override has_texture = true;

@group(0) @binding(0) var<storage, read> instances: array<Placed>;
@group(0) @binding(1) var<storage, read> views: array<View>;
@group(1) @binding(0) var<uniform> part: Part;
@group(1) @binding(1) var base_colour: texture_2d<f32>;
@group(1) @binding(2) var base_sampler: sampler;
@group(2) @binding(0) var shadow_map: texture_depth_2d;
@group(2) @binding(1) var shadow_sampler: sampler_comparison;

// As multiples of the sky's light: what the ground throws back, and the backdrop.
const ground_light = vec3f(0.75, 0.571, 0.415);
const sky_top = vec3f(0.917, 1.238, 1.509);
const sky_bottom = vec3f(2.111, 2.0, 1.736);

struct Vertex {
  @location(0) position: vec3f,
  @location(1) normal: vec3f,
  @location(2) uv: vec2f,
  @location(3) colour: vec4f,
  @location(4) index: u32,
}

fn instance_axes(instance: Placed) -> mat3x3f {
  return mat3x3f(instance.x_axis, instance.y_axis, instance.z_axis);
}

fn instance_tint(instance: Placed) -> vec4f {
  return vec4f(unpack2x16float(instance.tint_rg), unpack2x16float(instance.tint_ba));
}

fn world_position(instance: Placed, in_mesh: vec3f) -> vec3f {
  return instance.position + instance_axes(instance) * (part.transform * vec4f(in_mesh, 1.0)).xyz;
}

// By cofactors, which unlike an inverse survive a scale of zero on one axis.
fn world_normal(instance: Placed, vertex: Vertex) -> vec3f {
  let in_model = mat3x3f(part.transform[0].xyz, part.transform[1].xyz, part.transform[2].xyz);
  let axes = instance_axes(instance) * in_model;
  let largest = max(abs(axes[0]), max(abs(axes[1]), abs(axes[2])));
  let m = axes * (1.0 / max(largest.x, max(largest.y, largest.z)));  // Or the squares could overflow.
  let normal = mat3x3f(cross(m[1], m[2]), cross(m[2], m[0]), cross(m[0], m[1])) * vertex.normal;
  return normalize(select(normal, -normal, determinant(m) < 0.0));
}

fn into_tile(view: View, clip: vec4f) -> vec4f {
  return vec4f(clip.xy * view.placement.xy + clip.w * view.placement.zw, clip.zw);
}

fn outside(tile: vec4f, pixel: vec2f) -> bool {
  return crosses_tile && (any(pixel < tile.xy) || any(pixel >= tile.zw));
}

fn texel(uv: vec2f) -> vec4f {
  if has_texture {
    return textureSample(base_colour, base_sampler, uv);
  }
  return vec4f(1.0);
}

// `alpha` is the product of the material's, the vertex's and the texture's.
fn opacity(alpha: f32, tint: f32) -> f32 {
  let own = select(1.0, alpha, part.see_through != 0u);
  return select(min(own * tint, 1.0), 0.0, alpha < part.alpha_cutoff);
}

struct ShadowFragment {
  @builtin(position) pixel: vec4f,
  @location(0) @interpolate(flat) tile: vec4f,
  @location(1) uv: vec2f,
  @location(2) alpha: f32,
  @location(3) @interpolate(flat) tint_alpha: f32,
}

@vertex
fn shadow_vertex(vertex: Vertex) -> ShadowFragment {
  return for_sun(vertex);
}

fn for_sun(vertex: Vertex) -> ShadowFragment {
  let instance = instances[vertex.index];
  let view = views[sun_of(instance.view)];
  let clip = view.to_clip * vec4f(world_position(instance, vertex.position), 1.0);
  return ShadowFragment(into_tile(view, clip), view.tile, vertex.uv, vertex.colour.a * part.colour.a,
                        instance_tint(instance).a);
}

@fragment
fn shadow_fragment(in: ShadowFragment) {
  var is_hole = false;
  if has_holes {
    is_hole = opacity(in.alpha * texel(in.uv).a, in.tint_alpha) < 0.5;
  }
  if is_hole || outside(in.tile, in.pixel.xy) {
    discard;
  }
}

struct LitFragment {
  @builtin(position) pixel: vec4f,
  @location(0) @interpolate(flat) tile: vec4f,
  @location(1) @interpolate(flat) shadow_cell: vec4f,
  @location(2) @interpolate(flat) to_sun: vec3f,
  @location(3) uv: vec2f,
  @location(4) colour: vec4f,
  @location(5) normal: vec3f,
  @location(6) to_eye: vec3f,
  @location(7) in_sun_view: vec3f,
  @location(8) @interpolate(flat) tint_alpha: f32,
  @location(9) @interpolate(flat) sun_light: vec3f,
  @location(10) @interpolate(flat) sky_light: vec3f,
  @location(11) @interpolate(flat) flags: u32,
  @location(12) @interpolate(flat) index: u32,
}

@vertex
fn lit_vertex(vertex: Vertex) -> LitFragment {
  return for_camera(vertex);
}

fn for_camera(vertex: Vertex) -> LitFragment {
  let instance = instances[vertex.index];
  let view = views[camera_of(instance.view)];
  let sun_view = views[sun_of(instance.view)];
  let position = world_position(instance, vertex.position);
  let normal = world_normal(instance, vertex);
  // Looking for shadow a little off the sunny side keeps a surface from shading itself.
  let lift = normal * sign(dot(normal, sun_view.eye)) * 2.0 + sun_view.eye;
  let in_sun_view = sun_view.to_clip * vec4f(position + lift * sun_view.texel_size, 1.0);
  let colour = vertex.colour * part.colour * vec4f(instance_tint(instance).rgb, 1.0);
  return LitFragment(into_tile(view, view.to_clip * vec4f(position, 1.0)), view.tile, sun_view.tile,
                     sun_view.eye, vertex.uv, colour, normal, view.eye - position, in_sun_view.xyz,
                     instance_tint(instance).a, sun_view.light, view.light, instance.flags, vertex.index);
}

// From 0 in full shadow to 1. Shadows fade out towards the edge of the sun's view.
fn sunshine(at: vec3f, cell: vec4f) -> f32 {
  let pixel = mix(cell.xy, cell.zw, at.xy * vec2f(0.5, -0.5) + 0.5);
  let centre = clamp(pixel, cell.xy + 1.5, cell.zw - 1.5);
  let step = 1.0 / vec2f(textureDimensions(shadow_map));
  let lit = textureSampleCompareLevel(shadow_map, shadow_sampler, (centre + vec2f(-0.5, -0.5)) * step, at.z)
          + textureSampleCompareLevel(shadow_map, shadow_sampler, (centre + vec2f(0.5, -0.5)) * step, at.z)
          + textureSampleCompareLevel(shadow_map, shadow_sampler, (centre + vec2f(-0.5, 0.5)) * step, at.z)
          + textureSampleCompareLevel(shadow_map, shadow_sampler, (centre + vec2f(0.5, 0.5)) * step, at.z);
  let edge = max(abs(at.x), abs(at.y));
  return mix(lit / 4.0, 1.0, select(smoothstep(0.85, 0.97, edge), 1.0, at.z <= 0.0));
}

// The surface's own colour, and its opacity.
fn surface(in: LitFragment) -> vec4f {
  // With multisampling a pixel's centre can lie off its triangle, where colours run out of range.
  let colour = max(in.colour, vec4f(0.0)) * texel(in.uv);
  return vec4f(colour.rgb, opacity(colour.a, in.tint_alpha));
}

fn shaded(colour: vec3f, in: LitFragment, is_front: bool) -> vec3f {
  if (in.flags & flag_unlit) != 0u {
    return colour;
  }
  let normal = normalize(select(-in.normal, in.normal, is_front));
  let direct = in.sun_light * max(dot(normal, in.to_sun), 0.0) * sunshine(in.in_sun_view, in.shadow_cell);
  let ambient = in.sky_light * mix(ground_light, vec3f(1.0), normal.y * 0.5 + 0.5);
  let gloss = 0.15 * pow(max(dot(normal, normalize(in.to_sun + normalize(in.to_eye))), 0.0), 48.0);
  return colour * (direct + ambient) + gloss * direct;
}

@fragment
fn solid_fragment(in: LitFragment, @builtin(front_facing) is_front: bool) -> @location(0) vec4f {
  let colour = surface(in);
  if (has_holes && colour.a < opaque) || outside(in.tile, in.pixel.xy) {
    discard;
  }
  return vec4f(shaded(colour.rgb, in, is_front), 1.0);
}

// See blend.wgsl. Each of the two draws of a see-through surface writes only its own targets.
struct Layers {
  @location(0) sum: vec4f,
  @location(1) clarity: vec4f,
  @location(2) nearest: vec4f,
}

@fragment
fn see_through_fragment(in: LitFragment, @builtin(front_facing) is_front: bool) -> Layers {
  let colour = surface(in);
  if colour.a >= opaque || colour.a < 0.002 || outside(in.tile, in.pixel.xy) {
    discard;
  }
  let weighted = vec4f(shaded(colour.rgb, in, is_front), 1.0) * colour.a;
  return Layers(weighted, vec4f(colour.a), weighted);
}

@fragment
fn pick_fragment(in: LitFragment) -> @location(0) u32 {
  if surface(in).a < 0.1 {
    discard;
  }
  return in.index + 1u;
}

struct SkyFragment {
  @builtin(position) pixel: vec4f,
  @location(0) colour: vec3f,
}

@vertex
fn sky_vertex(@builtin(vertex_index) corner: u32, @builtin(instance_index) number: u32) -> SkyFragment {
  let at = vec2f(vec2u(corner & 1u, corner >> 1u));
  let clip = vec4f(at * 2.0 - 1.0, 0.0, 1.0);
  let view = views[camera_of(number)];
  return SkyFragment(into_tile(view, clip), view.light * mix(sky_bottom, sky_top, at.y));
}

@fragment
fn sky_fragment(in: SkyFragment) -> @location(0) vec4f {
  return vec4f(in.colour, 1.0);
}
