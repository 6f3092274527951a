#pragma once

#include <filesystem>
#include <string>
#include <string_view>

namespace orrery::scene {

/// Absolute, with its links followed as far as it exists. An empty path is the working folder.
std::filesystem::path real_path(const std::filesystem::path& path);

/// Errors of these two call the file "it".
std::string read_scene_file(const std::filesystem::path& file);
/// After a crash the file is the old one or the new one.
void replace_file(const std::filesystem::path& file, std::string_view bytes);

}  // namespace orrery::scene
