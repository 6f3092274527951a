#include <format>
#include <fstream>
#include <orrery/render/compute.hpp>

#include "passes.hpp"
#include "render/pass_device.hpp"

namespace orrery {
namespace {

constexpr std::uintmax_t max_source_bytes = 1 << 20;

}  // namespace

ComputePass ComputePass::load(const std::filesystem::path& file) {
  const auto refusal = [&](Code code, const std::string& why) {
    return Error{code, std::format("cannot read the shader '{}': {}", file.string(), why)};
  };
  std::error_code failure;
  const std::uintmax_t size = std::filesystem::file_size(file, failure);
  if (failure) throw refusal(Code::not_found, failure.message() + "; check the path");
  if (size > max_source_bytes) throw refusal(Code::limit, "it is over 1 MiB; name a .wgsl file");
  std::string source(size, '\0');
  if (!std::ifstream{file, std::ios::binary}.read(source.data(), static_cast<std::streamsize>(size)))
    throw refusal(Code::io, "check its permissions");
  return {file.string(), std::move(source)};
}

void add_pass(Game& game, ComputePass pass) {
  const auto earlier = game.service<render::GamePasses>();
  auto all = std::make_shared<render::GamePasses>(earlier ? *earlier : render::GamePasses{});
  all->passes.push_back(std::move(pass));
  game.provide(std::move(all));
  game.provide(std::make_shared<detail::PassDriver>(detail::PassDriver{render::open_pass_device}));
}

bool has_passes(const Game& game) { return game.service<render::GamePasses>() != nullptr; }

}  // namespace orrery
