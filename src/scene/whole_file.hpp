#pragma once

#include <filesystem>
#include <string>
#include <string_view>

namespace orrery::scene {

/// The bytes of a plain file. Errors call it `name`, and `if_missing` is the remedy where there is no better.
std::string read_whole_file(const std::filesystem::path& file, std::size_t most_bytes, std::string_view name,
                            std::string_view if_missing);

}  // namespace orrery::scene
