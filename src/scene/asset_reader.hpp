#pragma once

#include <filesystem>
#include <format>
#include <orrery/core/error.hpp>
#include <stop_token>
#include <string>
#include <vector>

namespace orrery::detail {

template <class... Args>
Error bad_file(std::format_string<Args...> message, Args&&... args) {
  return Error{Code::bad_data, std::format(message, std::forward<Args>(args)...)};
}

template <class... Args>
Error past_limit(std::format_string<Args...> message, Args&&... args) {
  return Error{Code::limit, std::format(message, std::forward<Args>(args)...)};
}

/// A file as it was when it was read.
struct FileStamp {
  std::filesystem::path file;
  std::uintmax_t size = 0;
  std::filesystem::file_time_type written;

  [[nodiscard]] bool is_current() const;
};

/// Reads an asset's file and those that it refers to. Errors call the file "it": the caller names it.
class AssetReader {
 public:
  AssetReader(std::filesystem::path file, std::stop_token stop)
      : file_{std::move(file)}, stop_{std::move(stop)} {}

  std::string read();
  /// Reads the `kind` of file ("buffer", "texture") at the relative `uri`.
  std::string read_beside(std::string_view kind, std::string_view uri);
  /// Counts bytes that are read from memory, as those of files are. Throws past the limit on them all.
  void count_read(std::size_t bytes);
  /// Throws `LoadCancelled` if the load is no longer wanted. Call it before each costly step.
  void check_wanted() const;

  [[nodiscard]] const std::vector<FileStamp>& stamps() const { return stamps_; }

 private:
  std::string read_whole(const std::filesystem::path& file, std::string_view name,
                         std::string_view if_missing);

  std::filesystem::path file_;
  std::stop_token stop_;
  std::vector<FileStamp> stamps_;
  std::size_t bytes_read_ = 0;
};

}  // namespace orrery::detail
