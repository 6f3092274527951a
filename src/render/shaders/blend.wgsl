// Lays the see-through surfaces over the solid picture, with no sorting. The nearest is kept apart, and those
// behind it share what light it lets through, each by its opacity. So two layers blend exactly, and what
// shows of the solid picture is exact under any number.

@group(0) @binding(0) var sums: texture_2d<f32>;       // Of colour times opacity, and of opacity.
@group(0) @binding(1) var clarities: texture_2d<f32>;  // The product of one less each opacity.
@group(0) @binding(2) var nearests: texture_2d<f32>;

@fragment
fn blend(@builtin(position) at: vec4f) -> @location(0) vec4f {
  let pixel = vec2u(at.xy);
  let clarity = textureLoad(clarities, pixel, 0).r;
  let nearest = textureLoad(nearests, pixel, 0);
  let behind = max(textureLoad(sums, pixel, 0) - nearest, vec4f(0.0));
  let share = max(1.0 - nearest.a - clarity, 0.0);
  return vec4f(nearest.rgb + behind.rgb * share / max(behind.a, max(share, 1e-3)), clarity);
}
