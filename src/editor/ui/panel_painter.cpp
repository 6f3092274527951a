#include "editor/ui/panel_painter.hpp"

#include <array>
#include <bit>

#include "editor/ui/picture.hpp"
#include "editor/ui/widgets.hpp"
#include "render/inside.hpp"
#include "render/painter.hpp"
#include "render/target.hpp"

namespace orrery::editor {
namespace {

constexpr std::string_view shader_source = R"(
@group(0) @binding(0) var<uniform> screen: vec4f;
@group(0) @binding(1) var picture: texture_2d<f32>;
@group(0) @binding(2) var smoothly: sampler;

struct Corner {
  @builtin(position) at: vec4f,
  @location(0) uv: vec2f,
  @location(1) colour: vec4f,
}

@vertex
fn place(@location(0) at: vec2f, @location(1) uv: vec2f, @location(2) srgb: vec4f) -> Corner {
  let linear = select(pow((srgb.rgb + 0.055) / 1.055, vec3f(2.4)), srgb.rgb / 12.92, srgb.rgb <= vec3f(0.04045));
  return Corner(vec4f((at / screen.xy * 2 - 1) * vec2f(1, -1), 0, 1), uv, vec4f(linear, srgb.a));
}

@fragment
fn fill(corner: Corner) -> @location(0) vec4f {
  return corner.colour * textureSampleLevel(picture, smoothly, corner.uv, 0);
})";

template <class T>
std::span<const std::byte> bytes_of(const ImVector<T>& items) {
  return std::as_bytes(std::span{items.begin(), items.end()});
}

std::size_t hash_of(const ImDrawData& data) {
  std::size_t hash = 0;
  const auto add = [&](std::span<const std::byte> bytes) {
    hash = hash * 31 +
           std::hash<std::string_view>{}({reinterpret_cast<const char*>(bytes.data()), bytes.size()});
  };
  for (const ImDrawList* list : data.CmdLists) {
    add(bytes_of(list->VtxBuffer));
    add(bytes_of(list->CmdBuffer));
  }
  return hash;
}

void fill(render::Gpu& gpu, render::Buffer& buffer, WGPUBufferUsage usage, std::vector<std::byte> bytes) {
  bytes.resize((bytes.size() / 4 + 1) * 4);
  if (buffer == nullptr || wgpuBufferGetSize(buffer) < bytes.size())
    buffer = gpu.buffer("the panels", std::bit_ceil(bytes.size()), usage);
  gpu.write(buffer, 0, bytes);
}

}  // namespace

PanelPainter::PanelPainter(Renderer& renderer) : renderer_{renderer}, gpu_{render::Inside::gpu(renderer)} {
  ImGui::GetIO().BackendFlags |=
      ImGuiBackendFlags_RendererHasTextures | ImGuiBackendFlags_RendererHasVtxOffset;
  layout_ = gpu_.layout(
      {{.visibility = WGPUShaderStage_Vertex, .buffer = {.type = WGPUBufferBindingType_Uniform}},
       render::texture_entry(),
       {.visibility = WGPUShaderStage_Fragment, .sampler = {.type = WGPUSamplerBindingType_Filtering}}});
  screen_ = gpu_.buffer("the screen's size", sizeof(glm::vec4), WGPUBufferUsage_Uniform);
  const WGPUSamplerDescriptor smooth{
      .magFilter = WGPUFilterMode_Linear, .minFilter = WGPUFilterMode_Linear, .maxAnisotropy = 1};
  sampler_ = render::Sampler{wgpuDeviceCreateSampler(gpu_.device(), &smooth)};

  const render::Shader shader = gpu_.bare_shader(shader_source);
  const std::array<WGPUVertexAttribute, 3> attributes{
      {{WGPUVertexFormat_Float32x2, offsetof(ImDrawVert, pos), 0},
       {WGPUVertexFormat_Float32x2, offsetof(ImDrawVert, uv), 1},
       {WGPUVertexFormat_Unorm8x4, offsetof(ImDrawVert, col), 2}}};
  const WGPUVertexBufferLayout vertex{.stepMode = WGPUVertexStepMode_Vertex,
                                      .arrayStride = sizeof(ImDrawVert),
                                      .attributeCount = attributes.size(),
                                      .attributes = attributes.data()};
  const WGPUBlendState over{
      .color = {WGPUBlendOperation_Add, WGPUBlendFactor_SrcAlpha, WGPUBlendFactor_OneMinusSrcAlpha},
      .alpha = {WGPUBlendOperation_Add, WGPUBlendFactor_Zero, WGPUBlendFactor_One}};
  const WGPUColorTargetState colour{
      .format = render::colour_format, .blend = &over, .writeMask = WGPUColorWriteMask_All};
  const WGPUFragmentState fragment{
      .module = shader, .entryPoint = render::to_wgpu("fill"), .targetCount = 1, .targets = &colour};
  pipeline_ = gpu_.render_pipeline({.vertex = {.module = shader,
                                               .entryPoint = render::to_wgpu("place"),
                                               .bufferCount = 1,
                                               .buffers = &vertex},
                                    .primitive = {.topology = WGPUPrimitiveTopology_TriangleList},
                                    .fragment = &fragment},
                                   std::array<WGPUBindGroupLayout, 1>{layout_});
}

PanelPainter::~PanelPainter() {
  for (ImTextureData* texture : ImGui::GetPlatformIO().Textures) {
    texture->SetTexID(ImTextureID_Invalid);
    texture->SetStatus(ImTextureStatus_Destroyed);
  }
}

void PanelPainter::update(ImTextureData& texture) {
  if (texture.Status == ImTextureStatus_OK || texture.Status == ImTextureStatus_Destroyed) return;
  if (texture.Status == ImTextureStatus_WantDestroy) {
    textures_.erase(texture.TexID);
    texture.SetTexID(ImTextureID_Invalid);
    texture.SetStatus(ImTextureStatus_Destroyed);
    return;
  }
  const WGPUExtent3D size{static_cast<std::uint32_t>(texture.Width),
                          static_cast<std::uint32_t>(texture.Height), 1};
  if (texture.Status == ImTextureStatus_WantCreate) {
    texture.SetTexID(++last_texture_);
    textures_[texture.TexID] =
        gpu_.texture("the font", {.usage = WGPUTextureUsage_TextureBinding | WGPUTextureUsage_CopyDst,
                                  .size = size,
                                  .format = WGPUTextureFormat_RGBA8Unorm});
  }
  gpu_.write(textures_.at(texture.TexID).handle, 0, size,
             {texture.Pixels, static_cast<std::size_t>(texture.GetSizeInBytes())});
  texture.SetStatus(ImTextureStatus_OK);
}

void PanelPainter::upload(const ImDrawData& data) {
  std::vector<std::byte> vertices;
  std::vector<std::byte> indices;
  for (const ImDrawList* list : data.CmdLists) {
    const auto append = [](std::vector<std::byte>& to, std::span<const std::byte> bytes) {
      to.insert(to.end(), bytes.begin(), bytes.end());
    };
    append(vertices, bytes_of(list->VtxBuffer));
    append(indices, bytes_of(list->IdxBuffer));
  }
  fill(gpu_, vertices_, WGPUBufferUsage_Vertex, std::move(vertices));
  fill(gpu_, indices_, WGPUBufferUsage_Index, std::move(indices));
  for (ImTextureData* texture : *data.Textures) update(*texture);
}

WGPUTextureView PanelPainter::view_of(ImTextureID id) try {
  if ((id & target_texture_bit) == 0) return textures_.at(id).view;
  return render::Inside::target(renderer_, TargetId{id & ~target_texture_bit}).picture().view;
} catch (const Error&) {
  return nullptr;
}

bool PanelPainter::differs(const ImDrawData& data) const { return hash_of(data) != painted_; }

void PanelPainter::paint(const ImDrawData& data, TargetId target) {
  render::Target& canvas = render::Inside::target(renderer_, target);
  const glm::vec4 screen{canvas.size(), 0, 0};
  gpu_.write(screen_, 0, std::as_bytes(std::span{&screen, 1}));
  upload(data);

  const render::Encoder encoder = gpu_.encoder();
  const WGPUColor between_panels{0.006, 0.007, 0.009, 1};
  const render::RenderPass pass =
      render::begin_pass(encoder, std::array{render::cleared(canvas.paint().view, between_panels)}, nullptr,
                         canvas.size(), nullptr);
  wgpuRenderPassEncoderSetPipeline(pass, pipeline_);
  wgpuRenderPassEncoderSetVertexBuffer(pass, 0, vertices_, 0, WGPU_WHOLE_SIZE);
  wgpuRenderPassEncoderSetIndexBuffer(pass, indices_, WGPUIndexFormat_Uint16, 0, WGPU_WHOLE_SIZE);
  std::map<WGPUTextureView, render::BindGroup> groups;
  std::uint32_t first_vertex = 0;
  std::uint32_t first_index = 0;
  for (const ImDrawList* list : data.CmdLists) {
    for (const ImDrawCmd& command : list->CmdBuffer) {
      const ImVec4 clip = command.ClipRect;
      const glm::uvec2 from = glm::clamp({clip.x, clip.y}, glm::vec2{0}, glm::vec2{screen});
      const glm::uvec2 to = glm::clamp({clip.z, clip.w}, glm::vec2{0}, glm::vec2{screen});
      WGPUTextureView view = command.ElemCount > 0 ? view_of(command.GetTexID()) : nullptr;
      if (view == nullptr || to.x <= from.x || to.y <= from.y) continue;
      render::BindGroup& group = groups[view];
      if (group == nullptr)
        group = gpu_.bind(layout_, {render::whole(screen_), {.textureView = view}, {.sampler = sampler_}});
      wgpuRenderPassEncoderSetBindGroup(pass, 0, group, 0, nullptr);
      wgpuRenderPassEncoderSetScissorRect(pass, from.x, from.y, to.x - from.x, to.y - from.y);
      wgpuRenderPassEncoderDrawIndexed(pass, command.ElemCount, 1, first_index + command.IdxOffset,
                                       static_cast<std::int32_t>(first_vertex + command.VtxOffset), 0);
    }
    first_vertex += list->VtxBuffer.Size;
    first_index += list->IdxBuffer.Size;
  }
  wgpuRenderPassEncoderEnd(pass);
  gpu_.submit(encoder);
  painted_ = hash_of(data);
}

}  // namespace orrery::editor
