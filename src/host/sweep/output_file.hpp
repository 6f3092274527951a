#pragma once

#include <filesystem>
#include <string>
#include <string_view>

namespace orrery::sweeps {

/// Of a table. Throws `Code::io` if it cannot be read, or `Code::limit`.
std::string read_text(const std::filesystem::path& path);

/// A file that this sweep alone may write while this lives. With an empty path it does nothing. A failure
/// throws `Code::io`, or `Code::unavailable` if another sweep has the file.
class OutputFile {
 public:
  /// Leaves the content alone. A file that it has to make is removed again unless something is written.
  explicit OutputFile(std::filesystem::path path);
  ~OutputFile();
  OutputFile(const OutputFile&) = delete;
  OutputFile& operator=(const OutputFile&) = delete;

  /// Whole or not at all.
  void replace(std::string_view text);
  void append(std::string_view text);

 private:
  /// An open file, closed with this.
  struct Descriptor {
    explicit Descriptor(int opened = -1) : number(opened) {}
    ~Descriptor();
    Descriptor(const Descriptor&) = delete;
    Descriptor& operator=(const Descriptor&) = delete;

    int number;
  };

  [[noreturn]] void fail(int cause) const;

  std::filesystem::path path_;
  std::filesystem::path target_;  ///< Where the path's symbolic links lead.
  Descriptor file_;
  bool remove_at_end_ = false;
};

}  // namespace orrery::sweeps
