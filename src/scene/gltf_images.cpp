#include "gltf_images.hpp"

#include <orrery/scene/limits.hpp>

#include "decode_image.hpp"

namespace orrery::detail {
namespace {

struct Encoded {
  std::string name = "a texture inside it";
  std::string own;  ///< The bytes, unless they lie in a buffer.
  std::string_view bytes;
  std::vector<std::size_t> numbers;  ///< Of the images that have this source.
};

}  // namespace

GltfImages read_images(const GltfFile& file, const std::set<std::size_t>& wanted, AssetReader& reader) {
  std::map<std::pair<std::string_view, std::size_t>, Encoded> sources;
  std::size_t texels = 0;
  for (const std::size_t number : wanted) {
    const Json& image = file.document.at("images").at(number);
    const std::string_view uri = image.contains("bufferView") ? "" : uri_of(image);
    const std::size_t view = uri.empty() ? whole_in(image, "bufferView") : 0;
    Encoded& source = sources[{uri, view}];
    source.numbers.push_back(number);
    if (source.numbers.size() > 1) continue;
    if (uri.empty()) {
      source.bytes = file.view(view);
      reader.count_read(source.bytes.size());
    } else {
      source.bytes = source.own = read_uri("texture", uri, reader);
      if (!is_data_uri(uri)) source.name = std::format("its texture '{}'", uri);
    }
    texels += count_pixels(source.bytes, source.name);
    if (texels > max_model_texels)
      throw past_limit("its textures have over {} pixels in all; scale them down", max_model_texels);
  }

  GltfImages images;
  for (; !sources.empty(); sources.erase(sources.begin())) {
    reader.check_wanted();
    const Encoded& source = sources.begin()->second;
    const auto image = std::make_shared<const Image>(decode_image(source.bytes, source.name));
    for (const std::size_t number : source.numbers) images[number] = image;
  }
  return images;
}

}  // namespace orrery::detail
