#include "looks.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <glm/gtc/color_space.hpp>
#include <glm/matrix.hpp>

#include "records.hpp"

namespace orrery::render {
namespace {

/// The next mipmap. It averages light and not sRGB codes, which would darken fine patterns, and all but
/// leaves out what is transparent, whose colour would make a fringe.
Image halved(const Image& image) {
  constexpr float least_weight = 1.0F / 256;
  std::array<float, 256> light{};
  for (std::size_t code = 0; code < light.size(); ++code) {
    light[code] = glm::convertSRGBToLinear(glm::vec3{static_cast<float>(code) / 255}).x;
  }
  const auto texel = [&](std::size_t x, std::size_t y) {
    const std::size_t row = std::min<std::size_t>(y, image.height - 1);
    const std::uint8_t* rgba =
        &image.rgba[4 * (row * image.width + std::min<std::size_t>(x, image.width - 1))];
    return glm::vec4{light[rgba[0]], light[rgba[1]], light[rgba[2]], static_cast<float>(rgba[3]) / 255};
  };

  Image half{std::max(image.width / 2, 1U), std::max(image.height / 2, 1U), {}};
  half.rgba.reserve(std::size_t{4} * half.width * half.height);
  for (std::size_t y = 0; y < std::size_t{2} * half.height; y += 2) {
    for (std::size_t x = 0; x < std::size_t{2} * half.width; x += 2) {
      glm::vec4 sum{0};
      for (const glm::vec4 one : {texel(x, y), texel(x + 1, y), texel(x, y + 1), texel(x + 1, y + 1)})
        sum += glm::vec4{glm::vec3{one} * (one.a + least_weight), one.a};
      const glm::vec4 mean{glm::vec3{sum} / (sum.a + 4 * least_weight), sum.a / 4};
      const glm::u8vec4 code{glm::convertLinearToSRGB(mean) * 255.0F + 0.5F};
      half.rgba.insert(half.rgba.end(), {code.r, code.g, code.b, code.a});
    }
  }
  return half;
}

std::vector<CornerRecord> corners_of(const Mesh& mesh) {
  if (mesh.indices.size() / 3 > max_clipped_triangles) return {CornerRecord{}};  // A binding cannot be empty.
  std::vector<CornerRecord> corners;
  corners.reserve(mesh.indices.size());
  for (const std::uint32_t index : mesh.indices) {
    const auto& [position, normal, uv, colour] = mesh.vertices[index];
    corners.push_back({position, uv.x, normal, uv.y, colour});
  }
  return corners;
}

WGPUAddressMode address_mode(Wrap wrap) {
  if (wrap == Wrap::clamp) return WGPUAddressMode_ClampToEdge;
  return wrap == Wrap::mirror ? WGPUAddressMode_MirrorRepeat : WGPUAddressMode_Repeat;
}

}  // namespace

Looks::Looks(Gpu& gpu, std::shared_ptr<const Assets> assets)
    : gpu_{gpu},
      assets_{std::move(assets)},
      material_layout_{gpu.layout(
          {{.visibility = WGPUShaderStage_Vertex | WGPUShaderStage_Fragment,
            .buffer = {.type = WGPUBufferBindingType_Uniform}},
           texture_entry(),
           {.visibility = WGPUShaderStage_Fragment, .sampler = {.type = WGPUSamplerBindingType_Filtering}},
           storage_entry(WGPUShaderStage_Vertex)})},
      white_{upload(Image{1, 1, {255, 255, 255, 255}})} {}

const Look& Looks::get(const Drawn& drawn) {
  const Key key{drawn.model.value, drawn.material.value};
  if (const auto found = looks_.find(key); found != looks_.end()) return found->second;
  const auto source = assets_->model(drawn.model);
  const auto material = drawn.material ? assets_->material(drawn.material) : nullptr;
  Look model{.sources = {source},
             .bounds = source->bounds,
             .triangles = source->triangles(),
             .index = static_cast<std::uint32_t>(by_index_.size())};
  if (material) model.sources.emplace_back(material);
  for (const Part& part : source->parts)
    model.parts.push_back(upload(part, material ? *material : *part.material));
  if (free_indices_.empty()) {
    by_index_.emplace_back();
  } else {
    model.index = free_indices_.back();
    free_indices_.pop_back();
  }
  const Look& made = looks_[key] = std::move(model);
  by_index_[made.index] = &made;
  return made;
}

void Looks::drop_freed(FunctionRef<bool(std::uint32_t)> is_in_use) {
  const std::size_t dropped = std::erase_if(looks_, [&](const auto& entry) {
    const Look& look = entry.second;
    const auto is_freed = [](const auto& source) { return source.expired(); };
    if (std::ranges::none_of(look.sources, is_freed) || is_in_use(look.index)) return false;
    by_index_[look.index] = nullptr;
    free_indices_.push_back(look.index);
    return true;
  });
  if (dropped == 0) return;
  const auto is_unused = [](const auto& entry) { return entry.second.copy.expired(); };
  std::erase_if(meshes_, is_unused);
  std::erase_if(textures_, is_unused);
}

template <class Source, class Copy>
std::shared_ptr<const Copy> Looks::copy_of(const std::shared_ptr<const Source>& source,
                                           Copies<Source, Copy>& copies) {
  Copied<Copy>& known = copies[source.get()];
  std::shared_ptr<const Copy> copy = known.source.expired() ? nullptr : known.copy.lock();
  if (!copy) copy = std::make_shared<const Copy>(upload(*source));
  known = {source, copy};
  return copy;
}

template <class T>
Buffer Looks::upload(std::span<const T> values, WGPUBufferUsage usage) {
  Buffer buffer = gpu_.buffer("a mesh", values.size_bytes(), usage);
  gpu_.write(buffer, 0, std::as_bytes(values));
  return buffer;
}

GpuPart Looks::upload(const Part& part, const Material& material) {
  const PartRecord record{part.transform, material.colour, material.alpha_cutoff,
                          material.see_through ? 1U : 0U};
  const auto mesh = copy_of(part.mesh, meshes_);
  const auto texture = material.texture ? copy_of(material.texture, textures_) : nullptr;
  return {
      .mesh = mesh,
      .texture = texture,
      .material = gpu_.bind(material_layout_, {whole(upload(std::span{&record, 1}, WGPUBufferUsage_Uniform)),
                                               {.textureView = texture ? texture->view : white_.view},
                                               {.sampler = sampler(material)},
                                               whole(mesh->corners)}),
      .mirrored = glm::determinant(part.transform) < 0,
      .double_sided = material.double_sided,
      .has_holes = material.alpha_cutoff > 0 || material.see_through,
      .see_through = material.see_through};
}

GpuMesh Looks::upload(const Mesh& mesh) {
  return {upload(std::span{mesh.vertices}, WGPUBufferUsage_Vertex),
          upload(std::span{mesh.indices}, WGPUBufferUsage_Index),
          upload<CornerRecord>(corners_of(mesh), WGPUBufferUsage_Storage),
          static_cast<std::uint32_t>(mesh.indices.size())};
}

Texture Looks::upload(Image image) {
  const auto levels = static_cast<std::uint32_t>(std::bit_width(std::max(image.width, image.height)));
  Texture made =
      gpu_.texture("a texture", {.usage = WGPUTextureUsage_TextureBinding | WGPUTextureUsage_CopyDst,
                                 .size = {image.width, image.height, 1},
                                 .format = WGPUTextureFormat_RGBA8UnormSrgb,
                                 .mipLevelCount = levels});
  for (std::uint32_t level = 0; level < levels; ++level) {
    if (level > 0) image = halved(image);
    gpu_.write(made.handle, level, {image.width, image.height, 1}, image.rgba);
  }
  return made;
}

WGPUSampler Looks::sampler(const Material& material) {
  Sampler& known = samplers_[{material.wrap_u, material.wrap_v, material.pixelated}];
  if (known != nullptr) return known;
  const WGPUSamplerDescriptor descriptor{
      .addressModeU = address_mode(material.wrap_u),
      .addressModeV = address_mode(material.wrap_v),
      .magFilter = material.pixelated ? WGPUFilterMode_Nearest : WGPUFilterMode_Linear,
      .minFilter = WGPUFilterMode_Linear,
      .mipmapFilter = WGPUMipmapFilterMode_Linear,
      .lodMaxClamp = 32,
      .maxAnisotropy = 1};
  return known = Sampler{wgpuDeviceCreateSampler(gpu_.device(), &descriptor)};
}

}  // namespace orrery::render
