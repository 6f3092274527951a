#pragma once

#include <gtest/gtest.h>
#include <png.h>

#include <filesystem>
#include <orrery/scene/image.hpp>

namespace orrery::test {

inline Image read_png(const std::filesystem::path& file) {
  png_image png{};
  png.version = PNG_IMAGE_VERSION;
  if (png_image_begin_read_from_file(&png, file.c_str()) == 0)
    throw std::runtime_error{file.string() + ": " + png.message};
  png.format = PNG_FORMAT_RGBA;
  Image image{png.width, png.height, std::vector<std::uint8_t>(std::size_t{4} * png.width * png.height)};
  EXPECT_TRUE(png_image_finish_read(&png, nullptr, image.rgba.data(), 0, nullptr));
  return image;
}

}  // namespace orrery::test
