#pragma once

#include <filesystem>
#include <orrery/scene/image.hpp>

namespace orrery {

/// Saves `image` under a name that ends in .png. The file is replaced whole or, if this throws, left as
/// it was.
void write_png(const Image& image, const std::filesystem::path& file);

/// Throws what `write_png` would if `file` cannot be written, and changes nothing. Call it before
/// the long work whose result the picture shows.
void check_png_writable(const std::filesystem::path& file);

}  // namespace orrery
