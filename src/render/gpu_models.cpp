#include "gpu_models.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <glm/gtc/color_space.hpp>
#include <glm/matrix.hpp>

#include "records.hpp"

namespace orrery::render {
namespace {

/// The next mipmap. It averages light and not sRGB codes, which would darken fine patterns.
Image halved(const Image& image) {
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
      const glm::vec4 sum = texel(x, y) + texel(x + 1, y) + texel(x, y + 1) + texel(x + 1, y + 1);
      const glm::u8vec4 code{glm::convertLinearToSRGB(sum / 4.0F) * 255.0F + 0.5F};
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

GpuModels::GpuModels(Gpu& gpu, std::shared_ptr<const Assets> assets)
    : gpu_{gpu},
      assets_{std::move(assets)},
      material_layout_{gpu.layout(
          {{.visibility = WGPUShaderStage_Vertex | WGPUShaderStage_Fragment,
            .buffer = {.type = WGPUBufferBindingType_Uniform}},
           {.visibility = WGPUShaderStage_Fragment,
            .texture = {.sampleType = WGPUTextureSampleType_Float,
                        .viewDimension = WGPUTextureViewDimension_2D}},
           {.visibility = WGPUShaderStage_Fragment, .sampler = {.type = WGPUSamplerBindingType_Filtering}},
           {.visibility = WGPUShaderStage_Vertex,
            .buffer = {.type = WGPUBufferBindingType_ReadOnlyStorage}}})},
      white_{upload(Image{1, 1, {255, 255, 255, 255}})} {}

const GpuModel& GpuModels::get(const Drawn& drawn) {
  const Key key{drawn.model.value, drawn.material.value};
  if (const auto found = models_.find(key); found != models_.end()) return found->second;
  const auto source = assets_->model(drawn.model);
  const auto material = drawn.material ? assets_->material(drawn.material) : nullptr;
  GpuModel model{.sources = {source},
                 .bounds = source->bounds,
                 .triangles = source->triangles(),
                 .index = static_cast<std::uint32_t>(models_.size())};
  if (material) model.sources.emplace_back(material);
  for (const Part& part : source->parts)
    model.parts.push_back(upload(part, material ? *material : *part.material));
  if (!free_indices_.empty()) {
    model.index = free_indices_.back();
    free_indices_.pop_back();
  }
  return models_[key] = std::move(model);
}

void GpuModels::drop_freed(const InstanceBuffer& instances) {
  std::erase_if(models_, [&](const auto& entry) {
    const GpuModel& model = entry.second;
    const bool is_shown = instances.batch_size(batch_of(model.index, false)) > 0 ||
                          instances.batch_size(batch_of(model.index, true)) > 0;
    if (is_shown || std::ranges::none_of(model.sources, [](const auto& source) { return source.expired(); }))
      return false;
    free_indices_.push_back(model.index);
    return true;
  });
  const auto is_unused = [](const auto& entry) { return entry.second.copy.expired(); };
  std::erase_if(meshes_, is_unused);
  std::erase_if(textures_, is_unused);
}

template <class Source, class Copy>
std::shared_ptr<const Copy> GpuModels::copy_of(const std::shared_ptr<const Source>& source,
                                               Copies<Source, Copy>& copies) {
  Copied<Copy>& known = copies[source.get()];
  std::shared_ptr<const Copy> copy = known.source.expired() ? nullptr : known.copy.lock();
  if (!copy) copy = std::make_shared<const Copy>(upload(*source));
  known = {source, copy};
  return copy;
}

template <class T>
Buffer GpuModels::upload(std::span<const T> values, WGPUBufferUsage usage) {
  Buffer buffer = gpu_.buffer("a mesh", values.size_bytes(), usage);
  gpu_.write(buffer, 0, std::as_bytes(values));
  return buffer;
}

GpuPart GpuModels::upload(const Part& part, const Material& material) {
  const PartRecord record{part.transform, material.colour, material.alpha_cutoff,
                          material.see_through ? 1U : 0U};
  const auto mesh = copy_of(part.mesh, meshes_);
  const auto texture = material.texture ? copy_of(material.texture, textures_) : nullptr;
  return {
      .mesh = mesh,
      .texture = texture,
      .material = gpu_.bind(material_layout_, {whole(upload(std::span{&record, 1}, WGPUBufferUsage_Uniform)),
                                               {.textureView = texture ? texture->view : white_.view},
                                               {.sampler = sampler(material.wrap_u, material.wrap_v)},
                                               whole(mesh->corners)}),
      .mirrored = glm::determinant(part.transform) < 0,
      .double_sided = material.double_sided};
}

GpuMesh GpuModels::upload(const Mesh& mesh) {
  return {upload(std::span{mesh.vertices}, WGPUBufferUsage_Vertex),
          upload(std::span{mesh.indices}, WGPUBufferUsage_Index),
          upload<CornerRecord>(corners_of(mesh), WGPUBufferUsage_Storage),
          static_cast<std::uint32_t>(mesh.indices.size())};
}

Texture GpuModels::upload(Image image) {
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

WGPUSampler GpuModels::sampler(Wrap u, Wrap v) {
  Sampler& known = samplers_[{u, v}];
  if (known != nullptr) return known;
  const WGPUSamplerDescriptor descriptor{.addressModeU = address_mode(u),
                                         .addressModeV = address_mode(v),
                                         .magFilter = WGPUFilterMode_Linear,
                                         .minFilter = WGPUFilterMode_Linear,
                                         .mipmapFilter = WGPUMipmapFilterMode_Linear,
                                         .lodMaxClamp = 32,
                                         .maxAnisotropy = 1};
  return known = Sampler{wgpuDeviceCreateSampler(gpu_.device(), &descriptor)};
}

}  // namespace orrery::render
