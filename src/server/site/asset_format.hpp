#pragma once

/// Assets as `web/play/assets.ts` reads them: a zlib stream of a `u32` length, that much JSON, and then the
/// vertices, indices and pixels at the offsets that the JSON gives. Both throw `Code::limit` for one too big.

#include <cstddef>
#include <string>

#include <orrery/scene/model.hpp>

namespace orrery::server {

inline constexpr std::size_t largest_unpacked_asset = std::size_t{512} << 20U;
inline constexpr std::size_t largest_packed_asset = std::size_t{128} << 20U;

std::string pack(const Model& model);
std::string pack(const Material& material);

}  // namespace orrery::server
