#pragma once

#include <span>
#include <string_view>

namespace orrery::server {

/// A file that `web/build.ts` made.
struct BuiltIn {
  std::string_view path;
  std::string_view content_type;
  bool is_immutable;  ///< Its path has a hash of its content.
  std::string_view content;
};

std::span<const BuiltIn> built_in_files();

}  // namespace orrery::server
