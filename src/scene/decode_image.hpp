#pragma once

#include <orrery/scene/image.hpp>
#include <string_view>

namespace orrery::detail {

/// Throws if a side is past the limit.
void check_texture_size(std::uint32_t width, std::uint32_t height, std::string_view name);

/// Whether the bytes start as a PNG or a JPEG does.
bool is_image(std::string_view bytes);

/// Of a PNG or a JPEG, from its header alone. Errors of these two call it `name`.
std::size_t count_pixels(std::string_view bytes, std::string_view name);
Image decode_image(std::string_view bytes, std::string_view name);

}  // namespace orrery::detail
