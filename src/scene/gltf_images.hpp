#pragma once

#include <map>
#include <memory>
#include <orrery/scene/image.hpp>
#include <set>

#include "gltf_file.hpp"

namespace orrery::detail {

/// By their numbers in the file.
using GltfImages = std::map<std::size_t, std::shared_ptr<const Image>>;

/// It decodes none until it knows that all are within the limits.
GltfImages read_images(const GltfFile& file, const std::set<std::size_t>& wanted, AssetReader& reader);

}  // namespace orrery::detail
