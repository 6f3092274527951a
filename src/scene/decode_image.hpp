#pragma once

#include <orrery/scene/image.hpp>
#include <string_view>

namespace orrery::detail {

/// Decodes a PNG or a JPEG. Errors call it `name`.
Image decode_image(std::string_view bytes, std::string_view name);

}  // namespace orrery::detail
