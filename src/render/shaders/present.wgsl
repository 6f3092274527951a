// Copies a picture to a window, whose format may differ.

@group(0) @binding(0) var picture: texture_2d<f32>;

@fragment
fn present(@builtin(position) at: vec4f) -> @location(0) vec4f {
  return textureLoad(picture, vec2u(at.xy), 0);
}
