#include "decode_image.hpp"

#include <png.h>
#include <turbojpeg.h>

#include <algorithm>
#include <csetjmp>
#include <memory>
#include <orrery/scene/limits.hpp>

#include "asset_reader.hpp"

namespace orrery::detail {
namespace {

constexpr std::string_view png_mark = "\x89PNG";
constexpr std::string_view jpeg_mark = "\xFF\xD8";

/// Each scan is a pass over the whole picture, however few bytes it has. Encoders write about ten.
constexpr int max_jpeg_scans = 100;
/// libpng inflates whatever follows the last row, to no end.
constexpr std::size_t max_png_row_bytes = std::size_t{1} << 20U;

Error damaged(std::string_view name, std::string_view reason) {
  return bad_file("{} is cut short or damaged ({}); save it again", name, reason);
}

/// Each decoder reads the header when it is made.
class PngDecoder {
 public:
  PngDecoder(std::string_view bytes, std::string_view name) : rest_{bytes}, name_{name} {
    if (!handles_.info) throw std::bad_alloc{};
    guarded([this] {
      png_set_read_fn(handles_.png, this, supply);
      png_set_user_limits(handles_.png, PNG_UINT_31_MAX, PNG_UINT_31_MAX);  // Ours has the better message.
      // Skips all but the pixels. Text and profiles may inflate to gigabytes, and glTF ignores colour spaces.
      png_set_keep_unknown_chunks(handles_.png, PNG_HANDLE_CHUNK_NEVER, nullptr, -1);
      png_read_info(handles_.png, handles_.info);
    });
  }

  std::uint32_t width() const { return png_get_image_width(handles_.png, handles_.info); }
  std::uint32_t height() const { return png_get_image_height(handles_.png, handles_.info); }

  void read(std::uint8_t* rgba) {
    guarded([&] {
      png_set_expand(handles_.png);
      png_set_scale_16(handles_.png);
      png_set_gray_to_rgb(handles_.png);
      png_set_add_alpha(handles_.png, 0xFFFF, PNG_FILLER_AFTER);
      const int passes = png_set_interlace_handling(handles_.png);
      png_read_update_info(handles_.png, handles_.info);
      for (int pass = 0; pass < passes; ++pass) {
        for (std::size_t row = 0; row < height(); ++row) {
          allowance_ = max_png_row_bytes;
          png_read_row(handles_.png, rgba + 4 * row * width(), nullptr);
        }
      }
    });
  }

 private:
  struct Handles {
    png_structp png;
    png_infop info = png_create_info_struct(png);
    ~Handles() { png_destroy_read_struct(&png, &info, nullptr); }
  };

  /// A failure jumps out of `calls`, so it may hold nothing with a destructor.
  void guarded(const auto& calls) {
    if (setjmp(png_jmpbuf(handles_.png)) != 0) throw damaged(name_, failure_);
    calls();
  }

  static void supply(png_structp png, png_bytep out, std::size_t size) {
    auto& self = *static_cast<PngDecoder*>(png_get_io_ptr(png));
    if (size > self.rest_.size()) png_error(png, "it ends too soon");
    if (size > self.allowance_) png_error(png, "one row has over 1 MiB of data");
    std::copy_n(self.rest_.begin(), size, out);
    self.rest_.remove_prefix(size);
    self.allowance_ -= size;
  }

  static void fail(png_structp png, png_const_charp message) {
    static_cast<PngDecoder*>(png_get_error_ptr(png))->failure_ = message;
    png_longjmp(png, 1);
  }

  std::string_view rest_;
  std::string_view name_;
  std::size_t allowance_ = rest_.size();
  std::string failure_;
  Handles handles_{
      png_create_read_struct(PNG_LIBPNG_VER_STRING, this, fail, [](png_structp, png_const_charp) {})};
};

class JpegDecoder {
 public:
  JpegDecoder(std::string_view bytes, std::string_view name) : bytes_{bytes}, name_{name} {
    if (!jpeg_) throw std::bad_alloc{};
    tj3Set(jpeg_.get(), TJPARAM_SCANLIMIT, max_jpeg_scans);
    tj3Set(jpeg_.get(), TJPARAM_STOPONWARNING, 1);
    tj3Set(jpeg_.get(), TJPARAM_SAVEMARKERS, 0);
    require(tj3DecompressHeader(jpeg_.get(), data(), bytes_.size()));
    if (get(TJPARAM_JPEGWIDTH) <= 0 || get(TJPARAM_JPEGHEIGHT) <= 0) throw damaged(name, "it has no pixels");
    if (get(TJPARAM_COLORSPACE) == TJCS_CMYK || get(TJPARAM_COLORSPACE) == TJCS_YCCK)
      throw Error{Code::unsupported, std::format("{} is in CMYK, for print; save it as RGB", name)};
  }

  std::uint32_t width() const { return get(TJPARAM_JPEGWIDTH); }
  std::uint32_t height() const { return get(TJPARAM_JPEGHEIGHT); }
  void read(std::uint8_t* rgba) const {
    require(tj3Decompress8(jpeg_.get(), data(), bytes_.size(), rgba, 0, TJPF_RGBA));
  }

 private:
  const unsigned char* data() const { return reinterpret_cast<const unsigned char*>(bytes_.data()); }
  int get(int parameter) const { return tj3Get(jpeg_.get(), parameter); }
  void require(int status) const {
    if (status != 0) throw damaged(name_, tj3GetErrorStr(jpeg_.get()));
  }

  std::string_view bytes_;
  std::string_view name_;
  std::unique_ptr<void, decltype(&tj3Destroy)> jpeg_{tj3Init(TJINIT_DECOMPRESS), tj3Destroy};
};

/// Calls `use` with a decoder whose picture is within the limit.
auto with_decoder(std::string_view bytes, std::string_view name, auto use) {
  const auto checked = [&](auto&& decoder) {
    check_texture_size(decoder.width(), decoder.height(), name);
    return use(decoder);
  };
  if (bytes.starts_with(png_mark)) return checked(PngDecoder{bytes, name});
  if (bytes.starts_with(jpeg_mark)) return checked(JpegDecoder{bytes, name});
  throw bad_file("{} is neither a PNG nor a JPEG; save it as one of those", name);
}

}  // namespace

void check_texture_size(std::uint32_t width, std::uint32_t height, std::string_view name) {
  if (width <= max_texture_side && height <= max_texture_side) return;
  throw past_limit("{} is {} by {} pixels; scale it down to at most {} a side", name, width, height,
                   max_texture_side);
}

bool is_image(std::string_view bytes) { return bytes.starts_with(png_mark) || bytes.starts_with(jpeg_mark); }

std::size_t count_pixels(std::string_view bytes, std::string_view name) {
  return with_decoder(bytes, name,
                      [](auto& decoder) { return std::size_t{decoder.width()} * decoder.height(); });
}

Image decode_image(std::string_view bytes, std::string_view name) {
  return with_decoder(bytes, name, [](auto& decoder) {
    Image image{decoder.width(), decoder.height(), {}};
    image.rgba.resize(std::size_t{4} * image.width * image.height);
    decoder.read(image.rgba.data());
    return image;
  });
}

}  // namespace orrery::detail
