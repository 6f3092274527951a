#include <png.h>
#include <strings.h>
#include <unistd.h>

#include <cerrno>
#include <cstdio>
#include <format>
#include <memory>
#include <orrery/core/error.hpp>
#include <orrery/render/png.hpp>
#include <random>

namespace orrery {
namespace {

namespace fs = std::filesystem;

/// A new file beside the target, which takes the target's place on `commit` and is otherwise removed.
class Replacement {
 public:
  explicit Replacement(const fs::path& file) : name_{file.string()} {
    std::error_code failure;
    target_ = fs::weakly_canonical(file, failure);  // Write through a symbolic link, not over it.
    if (target_.empty()) target_ = file;
    const fs::file_status status = fs::status(target_, failure);
    if (!fs::status_known(status)) fail(failure.message(), "choose another name or folder");
    if (fs::is_directory(status) || !target_.has_filename()) fail("it names a folder", "name a file in it");
    if (fs::exists(status)) {
      if (!fs::is_regular_file(status)) fail("it is not a plain file", "name a .png file");
      if (access(target_.c_str(), W_OK) != 0) fail_from_errno();
    }
    // A slip on the command line must not replace a model or a store.
    if (strcasecmp(file.extension().c_str(), ".png") != 0)
      fail("pictures are PNG files", "end its name in .png");
    draft_ = target_.parent_path() / std::format(".orrery-{:08x}.tmp", std::random_device{}());
    stream_.reset(std::fopen(draft_.c_str(), "wbx"));
    if (!stream_) fail_from_errno();
    if (fs::exists(status)) fs::permissions(draft_, status.permissions(), failure);
  }

  Replacement(const Replacement&) = delete;
  Replacement& operator=(const Replacement&) = delete;
  ~Replacement() { std::remove(draft_.c_str()); }

  [[nodiscard]] std::FILE* stream() const { return stream_.get(); }

  void commit() {
    if (std::fflush(stream()) != 0 || fsync(fileno(stream())) != 0 ||
        std::rename(draft_.c_str(), target_.c_str()) != 0) {
      fail_from_errno();
    }
  }

  [[noreturn]] void fail_from_errno() const {
    const std::error_code cause{errno, std::generic_category()};
    if (cause == std::errc::no_such_file_or_directory) {
      fail("its folder does not exist or takes no files", "make the folder, or choose another");
    }
    fail(cause.message(), "choose a place that you may write to and that has room");
  }

 private:
  struct Close {
    void operator()(std::FILE* stream) const { std::fclose(stream); }
  };

  [[noreturn]] void fail(std::string_view cause, std::string_view remedy) const {
    throw Error{Code::io, std::format("cannot write the picture '{}': {}; {}", name_, cause, remedy)};
  }

  std::string name_;
  fs::path target_;
  fs::path draft_;
  std::unique_ptr<std::FILE, Close> stream_;
};

}  // namespace

void write_png(const Image& image, const fs::path& file) {
  if (image.rgba.empty() || image.rgba.size() != std::size_t{4} * image.width * image.height) {
    throw Error{Code::invalid_argument,
                std::format("cannot write the picture '{}': {} bytes are not {} by {} pixels; give four each",
                            file.string(), image.rgba.size(), image.width, image.height)};
  }
  Replacement replacement{file};
  png_image png{
      .version = PNG_IMAGE_VERSION, .width = image.width, .height = image.height, .format = PNG_FORMAT_RGBA};
  if (png_image_write_to_stdio(&png, replacement.stream(), 0, image.rgba.data(), 0, nullptr) == 0) {
    replacement.fail_from_errno();
  }
  replacement.commit();
}

void check_png_writable(const fs::path& file) { const Replacement trial{file}; }

}  // namespace orrery
