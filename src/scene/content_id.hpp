#pragma once

#include <map>
#include <orrery/scene/model.hpp>

namespace orrery::detail {

/// Hashes assets' values. Stored worlds hold these ids, so a change here strands them.
/// It hashes each mesh and image once, so they must outlive it.
class ContentIds {
 public:
  std::uint64_t of(const Model& model);
  std::uint64_t of(const Material& material);
  std::uint64_t of(const Image& image);
  static std::uint64_t of_unit_sized(std::uint64_t model);

 private:
  std::uint64_t of(const Mesh& mesh);
  std::uint64_t add(std::uint64_t id, const Material& material);

  std::map<const void*, std::uint64_t> known_;
};

}  // namespace orrery::detail
