#pragma once

#include <algorithm>
#include <boost/pfr.hpp>
#include <cstdint>
#include <glm/gtc/quaternion.hpp>
#include <glm/mat4x4.hpp>
#include <glm/vec2.hpp>
#include <glm/vec3.hpp>
#include <glm/vec4.hpp>
#include <string>
#include <string_view>

namespace orrery::render {

struct WgslType {
  std::string_view name;
  std::size_t alignment;
};

/// A field of any other type does not compile.
template <class T>
WgslType wgsl_type(const T&) = delete;
constexpr WgslType wgsl_type(const std::uint32_t&) { return {"u32", 4}; }
constexpr WgslType wgsl_type(const float&) { return {"f32", 4}; }
constexpr WgslType wgsl_type(const glm::vec2&) { return {"vec2f", 8}; }
constexpr WgslType wgsl_type(const glm::vec3&) { return {"vec3f", 16}; }
constexpr WgslType wgsl_type(const glm::vec4&) { return {"vec4f", 16}; }
constexpr WgslType wgsl_type(const glm::quat&) { return {"vec4f", 16}; }
constexpr WgslType wgsl_type(const glm::mat4&) { return {"mat4x4f", 16}; }

/// Whether WGSL puts each field where C++ does, and steps through an array by the same size.
template <class Record>
constexpr bool has_wgsl_layout() {
  std::size_t offset = 0;
  std::size_t alignment = 1;
  bool aligned = true;
  boost::pfr::for_each_field(Record{}, [&](const auto& field) {
    aligned = aligned && offset % wgsl_type(field).alignment == 0;
    alignment = std::max(alignment, wgsl_type(field).alignment);
    offset += sizeof field;
  });
  return aligned && offset % alignment == 0 && offset == sizeof(Record);
}

/// Declares a C++ record in WGSL, so that there is no second declaration to drift from the first.
template <class Record>
std::string wgsl_struct(std::string_view name) {
  static_assert(has_wgsl_layout<Record>(),
                "WGSL would pad this record: reorder its fields or add a spare one");
  std::string text = "struct " + std::string{name} + " {";
  boost::pfr::for_each_field(Record{}, [&text](const auto& field, std::size_t index) {
    text.append(boost::pfr::names_as_array<Record>()[index]).append(": ").append(wgsl_type(field).name) +=
        ',';
  });
  return text + "}\n";
}

}  // namespace orrery::render
