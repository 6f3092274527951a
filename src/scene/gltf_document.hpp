// The JSON of a glTF file. Errors call the file "it", and a value of the wrong type throws
// `Json::exception`.
#pragma once

#include <format>
#include <nlohmann/json.hpp>
#include <orrery/core/error.hpp>
#include <string_view>

namespace orrery::detail {

using Json = nlohmann::json;

template <class... Args>
Error bad_file(std::format_string<Args...> message, Args&&... args) {
  return Error{Code::bad_data, std::format(message, std::forward<Args>(args)...)};
}

Json parse_document(std::string_view text);

/// Throws for what assimp would misread, or spend unbounded time or memory on.
void check_document(const Json& document);

/// In the default scene of a checked document, with a mesh counted once for each node that shows it.
std::size_t count_triangles(const Json& document);

}  // namespace orrery::detail
