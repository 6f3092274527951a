// Draws all worlds at once. The vertex stage moves each world's view into its tile, and the
// fragment stage drops what falls outside that tile.

@group(0) @binding(0) var<storage, read> instances: array<Instance>;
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
  @location(4) slot: u32,
}

fn world_position(instance: Instance, in_mesh: vec3f) -> vec3f {
  return instance.position + instance_axes(instance) * (part.transform * vec4f(in_mesh, 1.0)).xyz;
}

// By cofactors, which unlike an inverse survive a scale of zero on one axis.
fn world_normal(instance: Instance, vertex: Vertex) -> vec3f {
  let in_model = mat3x3f(part.transform[0].xyz, part.transform[1].xyz, part.transform[2].xyz);
  let m = instance_axes(instance) * in_model;
  let normal = mat3x3f(cross(m[1], m[2]), cross(m[2], m[0]), cross(m[0], m[1])) * vertex.normal;
  return normalize(select(normal, -normal, determinant(m) < 0.0));
}

fn into_tile(view: View, clip: vec4f) -> vec4f {
  return vec4f(clip.xy * view.placement.xy + clip.w * view.placement.zw, clip.zw);
}

fn outside(tile: vec4f, pixel: vec2f) -> bool {
  return any(pixel < tile.xy) || any(pixel >= tile.zw);
}

// `alpha` is the product of the material's, the vertex's and the texture's.
fn opacity(alpha: f32, tint: f32) -> f32 {
  let own = select(1.0, alpha, part.see_through != 0u);
  return select(own * tint, 0.0, alpha < part.alpha_cutoff);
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
  let instance = instances[vertex.slot];
  let view = views[instance.world * viewers + sun];
  let clip = view.to_clip * vec4f(world_position(instance, vertex.position), 1.0);
  return ShadowFragment(into_tile(view, clip), view.tile, vertex.uv, vertex.colour.a * part.colour.a,
                        instance_tint(instance).a);
}

@fragment
fn shadow_fragment(in: ShadowFragment) {
  var alpha = 1.0;
  if part.alpha_cutoff > 0.0 || part.see_through != 0u {
    alpha = in.alpha * textureSample(base_colour, base_sampler, in.uv).a;
  }
  if outside(in.tile, in.pixel.xy) || opacity(alpha, in.tint_alpha) < 0.5 {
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
}

@vertex
fn lit_vertex(vertex: Vertex) -> LitFragment {
  return for_camera(vertex);
}

fn for_camera(vertex: Vertex) -> LitFragment {
  let instance = instances[vertex.slot];
  let view = views[instance.world * viewers + camera];
  let sun_view = views[instance.world * viewers + sun];
  let position = world_position(instance, vertex.position);
  let normal = world_normal(instance, vertex);
  // Looking for shadow a little off the sunny side keeps a surface from shading itself.
  let lift = normal * sign(dot(normal, sun_view.eye)) * 2.0 + sun_view.eye;
  let in_sun_view = sun_view.to_clip * vec4f(position + lift * sun_view.texel_size, 1.0);
  let colour = vertex.colour * part.colour * vec4f(instance_tint(instance).rgb, 1.0);
  return LitFragment(into_tile(view, view.to_clip * vec4f(position, 1.0)), view.tile, sun_view.tile,
                     sun_view.eye, vertex.uv, colour, normal, view.eye - position, in_sun_view.xyz,
                     instance_tint(instance).a, sun_view.light, view.light);
}

// From 0 in full shadow to 1. Shadows fade out towards the edge of the sun's view.
fn sunshine(at: vec3f, cell: vec4f) -> f32 {
  let pixel = mix(cell.xy, cell.zw, at.xy * vec2f(0.5, -0.5) + 0.5);
  let centre = clamp(pixel, cell.xy + 1.5, cell.zw - 1.5);
  let texel = 1.0 / vec2f(textureDimensions(shadow_map));
  let lit = textureSampleCompareLevel(shadow_map, shadow_sampler, (centre + vec2f(-0.5, -0.5)) * texel, at.z)
          + textureSampleCompareLevel(shadow_map, shadow_sampler, (centre + vec2f(0.5, -0.5)) * texel, at.z)
          + textureSampleCompareLevel(shadow_map, shadow_sampler, (centre + vec2f(-0.5, 0.5)) * texel, at.z)
          + textureSampleCompareLevel(shadow_map, shadow_sampler, (centre + vec2f(0.5, 0.5)) * texel, at.z);
  let edge = max(abs(at.x), abs(at.y));
  return mix(lit / 4.0, 1.0, select(smoothstep(0.85, 0.97, edge), 1.0, at.z <= 0.0));
}

@fragment
fn lit_fragment(in: LitFragment, @builtin(front_facing) is_front: bool) -> @location(0) vec4f {
  // With multisampling a pixel's centre can lie off its triangle, where colours run out of range.
  let colour = max(in.colour, vec4f(0.0)) * textureSample(base_colour, base_sampler, in.uv);
  if outside(in.tile, in.pixel.xy) {
    discard;
  }
  let normal = normalize(select(-in.normal, in.normal, is_front));
  let direct = in.sun_light * max(dot(normal, in.to_sun), 0.0) * sunshine(in.in_sun_view, in.shadow_cell);
  let ambient = in.sky_light * mix(ground_light, vec3f(1.0), normal.y * 0.5 + 0.5);
  let gloss = 0.15 * pow(max(dot(normal, normalize(in.to_sun + normalize(in.to_eye))), 0.0), 48.0);
  return vec4f(colour.rgb * (direct + ambient) + gloss * direct, opacity(colour.a, in.tint_alpha));
}

struct SkyFragment {
  @builtin(position) pixel: vec4f,
  @location(0) colour: vec3f,
}

@vertex
fn sky_vertex(@builtin(vertex_index) corner: u32, @builtin(instance_index) world: u32) -> SkyFragment {
  let at = vec2f(vec2u(corner & 1u, corner >> 1u));
  let clip = vec4f(at * 2.0 - 1.0, 0.0, 1.0);
  let view = views[world * viewers + camera];
  return SkyFragment(into_tile(view, clip), view.light * mix(sky_bottom, sky_top, at.y));
}

@fragment
fn sky_fragment(in: SkyFragment) -> @location(0) vec4f {
  return vec4f(in.colour, 1.0);
}
