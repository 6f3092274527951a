#include "gltf_meshes.hpp"

#include <assimp/GltfMaterial.h>
#include <assimp/MemoryIOWrapper.h>
#include <assimp/scene.h>

#include <algorithm>
#include <array>
#include <assimp/Importer.hpp>
#include <span>

#include "gltf_images.hpp"

namespace orrery::detail {
namespace {

constexpr const char* document_name = "model.gltf";

/// assimp reads these and never the disk, because it ignores some faults and does not name the cause of
/// others.
class MemoryFiles final : public Assimp::IOSystem {
 public:
  MemoryFiles(const GltfFile& file, const GltfExcerpt& excerpt) : text_{excerpt.document.dump()} {
    files_[document_name] = text_;
    for (std::size_t i = 0; i < file.buffers.size(); ++i) files_[std::to_string(i)] = file.buffers[i];
  }

  bool Exists(const char* name) const override { return files_.contains(name); }
  [[nodiscard]] char getOsSeparator() const override { return '/'; }
  void Close(Assimp::IOStream* stream) override { delete stream; }

  Assimp::IOStream* Open(const char* name, const char* /*mode*/) override {
    const auto found = files_.find(name);
    if (found == files_.end()) return nullptr;
    const std::string_view bytes = found->second;
    return new Assimp::MemoryIOStream{reinterpret_cast<const std::uint8_t*>(std::to_address(bytes.begin())),
                                      bytes.size()};
  }

 private:
  std::string text_;
  std::map<std::string, std::string_view, std::less<>> files_;
};

glm::vec3 to_glm(const aiVector3D& v) { return {v.x, v.y, v.z}; }
glm::vec4 to_glm(const aiColor4D& c) { return {c.r, c.g, c.b, c.a}; }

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

/// Each that a mesh shows, by assimp's number.
std::map<unsigned, std::shared_ptr<Material>> convert_materials(const aiScene& scene, const GltfFile& file,
                                                                AssetReader& reader) {
  std::map<unsigned, std::shared_ptr<Material>> materials;
  std::map<Material*, std::size_t> image_of;
  std::set<std::size_t> wanted;
  for (const aiMesh* mesh : std::span{scene.mMeshes, scene.mNumMeshes}) {
    auto& made = materials[mesh->mMaterialIndex];
    if (made) continue;
    const aiMaterial& source = *scene.mMaterials[mesh->mMaterialIndex];
    made = std::make_shared<Material>(untextured_material(source));
    aiString uri;
    std::array<aiTextureMapMode, 3> wrap{};
    if (source.GetTexture(aiTextureType_DIFFUSE, 0, &uri, nullptr, nullptr, nullptr, nullptr, wrap.data()) !=
        AI_SUCCESS) {
      continue;
    }
    wanted.insert(image_of[made.get()] = std::stoul(uri.C_Str()));
    made->wrap_u = to_wrap(wrap[0]);
    made->wrap_v = to_wrap(wrap[1]);
    constexpr int gl_nearest = 9728;
    int filter = 0;
    source.Get(AI_MATKEY_GLTF_MAPPINGFILTER_MAG(aiTextureType_DIFFUSE, 0), filter);
    made->pixelated = filter == gl_nearest;
  }
  const GltfImages images = read_images(file, wanted, reader);
  for (const auto& [material, image] : image_of) material->texture = images.at(image);
  return materials;
}

}  // namespace

GltfMeshes read_meshes(const GltfFile& file, const Placements& placements, AssetReader& reader) {
  const GltfExcerpt excerpt = excerpt_of(file, placements);
  if (excerpt.meshes.empty()) return {};
  Assimp::Importer importer;
  importer.SetIOHandler(new MemoryFiles{file, excerpt});  // The importer deletes it.
  const aiScene* scene = importer.ReadFile(document_name, 0);
  if (scene == nullptr) throw not_valid_gltf(importer.GetErrorString());

  GltfMeshes read;
  const auto materials = convert_materials(*scene, file, reader);
  for (std::size_t at = 0; at < excerpt.meshes.size(); ++at) {
    const std::size_t number = excerpt.meshes[at];
    const aiNode& node = *scene->mRootNode->mChildren[at];
    for (unsigned i = 0; i < node.mNumMeshes; ++i) {
      reader.check_wanted();
      const Json& primitive = excerpt.document["meshes"][at]["primitives"].at(i);
      const aiMesh& source = *scene->mMeshes[node.mMeshes[i]];
      Part part{std::make_shared<const Mesh>(convert_mesh(source, *scene->mMaterials[source.mMaterialIndex])),
                materials.at(source.mMaterialIndex)};
      // assimp drops a triangle with an index out of range, and carries on.
      if (part.mesh->indices.size() / 3 < primitive_triangles(file.document, primitive)) {
        throw bad_file("some of mesh {}'s triangles are damaged; copy or export it again", number);
      }
      if (primitive.contains("material")) read.materials[primitive["material"]] = part.material;
      read.meshes[number].push_back(std::move(part));
    }
  }
  return read;
}

}  // namespace orrery::detail
