#include "decode_image.hpp"

#include <png.h>
#include <turbojpeg.h>

#include <format>
#include <memory>
#include <orrery/core/error.hpp>
#include <orrery/scene/limits.hpp>

namespace orrery::detail {
namespace {

constexpr std::string_view png_mark = "\x89PNG";
constexpr std::string_view jpeg_mark = "\xFF\xD8";

Error damaged(std::string_view name, const char* reason) {
  return Error{Code::bad_data, std::format("{} is cut short or damaged ({}); save it again", name, reason)};
}

Image blank_image(std::uint32_t width, std::uint32_t height, std::string_view name) {
  check_texture_size(width, height, name);
  return {width, height, std::vector<std::uint8_t>(std::size_t{4} * width * height)};
}

Image decode_png(std::string_view bytes, std::string_view name) {
  png_image png{};
  png.version = PNG_IMAGE_VERSION;
  const std::unique_ptr<png_image, decltype(&png_image_free)> cleanup{&png, png_image_free};
  if (png_image_begin_read_from_memory(&png, bytes.data(), bytes.size()) == 0) {
    throw damaged(name, png.message);
  }
  png.format = PNG_FORMAT_RGBA;
  png.flags |= PNG_IMAGE_FLAG_16BIT_sRGB;
  Image image = blank_image(png.width, png.height, name);
  if (png_image_finish_read(&png, nullptr, image.rgba.data(), 0, nullptr) == 0) {
    throw damaged(name, png.message);
  }
  return image;
}

Image decode_jpeg(std::string_view bytes, std::string_view name) {
  const std::unique_ptr<void, decltype(&tj3Destroy)> jpeg{tj3Init(TJINIT_DECOMPRESS), tj3Destroy};
  const auto* data = reinterpret_cast<const unsigned char*>(bytes.data());
  if (tj3DecompressHeader(jpeg.get(), data, bytes.size()) != 0) {
    throw damaged(name, tj3GetErrorStr(jpeg.get()));
  }
  const int width = tj3Get(jpeg.get(), TJPARAM_JPEGWIDTH);
  const int height = tj3Get(jpeg.get(), TJPARAM_JPEGHEIGHT);
  if (width <= 0 || height <= 0) throw damaged(name, "it has no pixels");
  Image image = blank_image(static_cast<std::uint32_t>(width), static_cast<std::uint32_t>(height), name);
  if (tj3Decompress8(jpeg.get(), data, bytes.size(), image.rgba.data(), 0, TJPF_RGBA) != 0) {
    throw damaged(name, tj3GetErrorStr(jpeg.get()));
  }
  return image;
}

}  // namespace

void check_texture_size(std::uint32_t width, std::uint32_t height, std::string_view name) {
  if (width > max_texture_side || height > max_texture_side) {
    throw Error{Code::limit, std::format("{} is {} by {} pixels; scale it down to at most {} a side", name,
                                         width, height, max_texture_side)};
  }
}

bool is_image(std::string_view bytes) { return bytes.starts_with(png_mark) || bytes.starts_with(jpeg_mark); }

Image decode_image(std::string_view bytes, std::string_view name) {
  if (bytes.starts_with(png_mark)) return decode_png(bytes, name);
  if (bytes.starts_with(jpeg_mark)) return decode_jpeg(bytes, name);
  throw Error{Code::bad_data, std::format("{} is neither a PNG nor a JPEG; save it as one of those", name)};
}

}  // namespace orrery::detail
