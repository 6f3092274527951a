#include "gltf.hpp"

#include <assimp/GltfMaterial.h>
#include <assimp/MemoryIOWrapper.h>
#include <assimp/scene.h>

#include <algorithm>
#include <array>
#include <assimp/Importer.hpp>
#include <format>
#include <glm/gtc/type_ptr.hpp>
#include <orrery/core/error.hpp>
#include <orrery/scene/limits.hpp>
#include <span>

#include "decode_image.hpp"
#include "gltf_file.hpp"

namespace orrery::detail {
namespace {

class MemoryFiles final : public Assimp::IOSystem {
 public:
  explicit MemoryFiles(GltfFiles files) : files_{std::move(files)} {}

  bool Exists(const char* name) const override { return files_.by_name.contains(name); }
  [[nodiscard]] char getOsSeparator() const override { return '/'; }
  void Close(Assimp::IOStream* stream) override { delete stream; }

  Assimp::IOStream* Open(const char* name, const char* /*mode*/) override {
    const auto found = files_.by_name.find(name);
    if (found == files_.by_name.end()) return nullptr;
    const std::string& bytes = found->second;
    return new Assimp::MemoryIOStream{reinterpret_cast<const std::uint8_t*>(bytes.data()), bytes.size()};
  }

 private:
  GltfFiles files_;
};

glm::vec3 to_glm(const aiVector3D& v) { return {v.x, v.y, v.z}; }
glm::vec4 to_glm(const aiColor4D& c) { return {c.r, c.g, c.b, c.a}; }

glm::mat4 to_glm(const aiMatrix4x4& m) {
  return {m.a1, m.b1, m.c1, m.d1, m.a2, m.b2, m.c2, m.d2, m.a3, m.b3, m.c3, m.d3, m.a4, m.b4, m.c4, m.d4};
}

Wrap to_wrap(aiTextureMapMode mode) {
  if (mode == aiTextureMapMode_Clamp) return Wrap::clamp;
  return mode == aiTextureMapMode_Mirror ? Wrap::mirror : Wrap::repeat;
}

/// glTF asks for flat shading where a mesh has no normals, so each triangle gets its own vertices.
Mesh with_flat_normals(const Mesh& mesh) {
  Mesh flat;
  for (std::size_t i = 0; i < mesh.indices.size(); i += 3) {
    const auto corner = [&](std::size_t k) { return mesh.vertices[mesh.indices[i + k]]; };
    const glm::dvec3 origin{corner(0).position};
    const glm::dvec3 normal =
        glm::cross(glm::dvec3{corner(1).position} - origin, glm::dvec3{corner(2).position} - origin);
    for (std::size_t k = 0; k < 3; ++k) {
      flat.indices.push_back(static_cast<std::uint32_t>(i + k));
      flat.vertices.push_back(corner(k));
      if (glm::length(normal) > 0) flat.vertices.back().normal = glm::normalize(normal);
    }
  }
  return flat;
}

Mesh convert_mesh(const aiMesh& source, const aiMaterial& material) {
  unsigned uv_set = 0;
  material.Get(AI_MATKEY_UVWSRC_DIFFUSE(0), uv_set);
  aiUVTransform fit;
  material.Get(AI_MATKEY_UVTRANSFORM_DIFFUSE(0), fit);
  if (fit.mRotation != 0) {
    throw Error{
        Code::unsupported,
        "it rotates a texture with KHR_texture_transform, which is not supported; rotate its UVs instead"};
  }

  Mesh mesh;
  mesh.vertices.resize(source.mNumVertices);
  for (unsigned i = 0; i < source.mNumVertices; ++i) {
    Vertex& vertex = mesh.vertices[i];
    vertex.position = to_glm(source.mVertices[i]);
    if (source.HasNormals()) vertex.normal = to_glm(source.mNormals[i]);
    if (source.HasVertexColors(0)) vertex.colour = to_glm(source.mColors[0][i]);
    if (source.HasTextureCoords(uv_set)) {
      const aiVector3D uv = source.mTextureCoords[uv_set][i];
      // assimp turned the texture upside down.
      vertex.uv = {uv.x * fit.mScaling.x + fit.mTranslation.x,
                   1 - (uv.y * fit.mScaling.y + fit.mTranslation.y)};
    }
  }
  // assimp gives an alpha of 0 to colours that have none.
  if (std::ranges::all_of(mesh.vertices, [](const Vertex& vertex) { return vertex.colour.a == 0; })) {
    for (Vertex& vertex : mesh.vertices) vertex.colour.a = 1;
  }
  for (const aiFace& face : std::span{source.mFaces, source.mNumFaces}) {
    if (face.mNumIndices == 3) mesh.indices.insert(mesh.indices.end(), face.mIndices, face.mIndices + 3);
  }
  return source.HasNormals() ? std::move(mesh) : with_flat_normals(mesh);
}

Material untextured_material(const aiMaterial& source) {
  Material made;
  aiColor4D colour{1};
  source.Get(AI_MATKEY_COLOR_DIFFUSE, colour);
  made.colour = to_glm(colour);
  source.Get(AI_MATKEY_TWOSIDED, made.double_sided);

  aiString mode;
  source.Get(AI_MATKEY_GLTF_ALPHAMODE, mode);
  if (mode == aiString{"MASK"}) source.Get(AI_MATKEY_GLTF_ALPHACUTOFF, made.alpha_cutoff);
  made.see_through = mode == aiString{"BLEND"};

  // Nothing refracts, so glass keeps some of its colour in order to be seen at all.
  float transmission = 0;
  source.Get(AI_MATKEY_TRANSMISSION_FACTOR, transmission);
  if (transmission > 0 && made.alpha_cutoff == 0) {
    made.colour.a = (made.see_through ? made.colour.a : 1) * (1 - 0.7F * transmission);
    made.see_through = true;
  }
  return made;
}

/// Converts each mesh, material and texture once, when a node first shows it.
class Converter {
 public:
  Converter(const aiScene& scene, std::filesystem::path file) : scene_{scene}, file_{std::move(file)} {}

  void add_parts(const aiNode& node, const glm::mat4& parent, std::vector<Part>& parts) {
    const glm::mat4 transform = parent * to_glm(node.mTransformation);
    for (const unsigned index : std::span{node.mMeshes, node.mNumMeshes}) {
      if (auto shown = mesh(index); !shown->indices.empty()) {
        parts.push_back({std::move(shown), material(scene_.mMeshes[index]->mMaterialIndex), transform});
      }
    }
    for (const aiNode* child : std::span{node.mChildren, node.mNumChildren}) {
      add_parts(*child, transform, parts);
    }
  }

 private:
  std::shared_ptr<const Mesh> mesh(unsigned index) {
    auto& known = meshes_[index];
    if (known) return known;
    const aiMesh& source = *scene_.mMeshes[index];
    return known =
               std::make_shared<const Mesh>(convert_mesh(source, *scene_.mMaterials[source.mMaterialIndex]));
  }

  std::shared_ptr<const Material> material(unsigned index) {
    auto& known = materials_[index];
    if (known) return known;
    const aiMaterial& source = *scene_.mMaterials[index];
    Material made = untextured_material(source);
    aiString uri;
    std::array<aiTextureMapMode, 3> wrap{};
    if (source.GetTexture(aiTextureType_DIFFUSE, 0, &uri, nullptr, nullptr, nullptr, nullptr, wrap.data()) ==
        AI_SUCCESS) {
      made.texture = texture(uri.C_Str());
      made.wrap_u = to_wrap(wrap[0]);
      made.wrap_v = to_wrap(wrap[1]);
    }
    return known = std::make_shared<const Material>(std::move(made));
  }

  std::shared_ptr<const Image> texture(const std::string& uri) {
    auto& known = textures_[uri];
    if (known) return known;
    const aiTexture* embedded = uri.starts_with('*') ? scene_.GetEmbeddedTexture(uri.c_str()) : nullptr;
    Image image =
        embedded != nullptr
            ? decode_image({reinterpret_cast<const char*>(embedded->pcData), embedded->mWidth},
                           "a texture inside it")
            : decode_image(read_beside(file_, "texture", uri), std::format("its texture '{}'", uri));
    texels_ += std::size_t{image.width} * image.height;
    if (texels_ > max_model_texels) {
      throw Error{Code::limit,
                  std::format("its textures have over {} pixels in all; scale them down", max_model_texels)};
    }
    return known = std::make_shared<const Image>(std::move(image));
  }

  const aiScene& scene_;
  std::filesystem::path file_;
  std::map<unsigned, std::shared_ptr<const Mesh>> meshes_;
  std::map<unsigned, std::shared_ptr<const Material>> materials_;
  std::map<std::string, std::shared_ptr<const Image>> textures_;
  std::size_t texels_ = 0;
};

}  // namespace

std::vector<Part> read_gltf(const std::filesystem::path& file) {
  Assimp::Importer importer;
  GltfFiles files = open_gltf(file);
  const std::size_t declared = files.triangles;
  importer.SetIOHandler(new MemoryFiles{std::move(files)});  // The importer deletes it.
  const aiScene* scene = importer.ReadFile(GltfFiles::document, 0);
  if (scene == nullptr) {
    throw Error{Code::bad_data,
                std::format("it is not valid glTF ({:.200}); export it again", importer.GetErrorString())};
  }
  std::vector<Part> parts;
  if (scene->mRootNode != nullptr) {
    Converter{*scene, file}.add_parts(*scene->mRootNode, glm::mat4{1.0F}, parts);
  }

  // assimp drops a triangle with an index out of range, and carries on.
  if (const std::size_t read = Model{parts, {}}.triangles(); read < declared) {
    throw Error{Code::bad_data, std::format("{} of its {} triangles are damaged; copy or export it again",
                                            declared - read, declared)};
  }
  return parts;
}

}  // namespace orrery::detail
