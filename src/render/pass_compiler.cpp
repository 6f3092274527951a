#include "pass_compiler.hpp"

#include <format>

#include "parameters.hpp"
#include "shader_error.hpp"
#include "shaders.hpp"
#include "wgsl_struct.hpp"

namespace orrery::render {
namespace {

struct NoParameters {};

/// wgpu takes this on trust.
bool is_text(const std::string& source) try {
  to_json(source);
  return source.find('\0') == std::string::npos;
} catch (const Error&) {
  return false;
}

std::string whole_code(const ComputePass& pass) try {
  if ((pass.parameter_type != nullptr) != static_cast<bool>(pass.parameters))
    throw Error{Code::invalid_argument, "it needs both parameters and their type, or neither; use `with`"};
  std::string_view source = pass.source;
  if (!is_text(pass.source))
    throw Error{Code::bad_data, "it is not UTF-8 text, which WGSL needs; save it as that"};
  if (source.starts_with("\xEF\xBB\xBF")) source.remove_prefix(3);
  return std::format("{}\n{}{}{}const orrery_workgroup_size = {}u;\n{}", source, instance_wgsl(),
                     wgsl_struct<FrameRecord>("Frame"),
                     parameters_wgsl(pass.parameter_type ? *pass.parameter_type : type_of<NoParameters>()),
                     Gpu::workgroup_size, shaders::pass);
} catch (const Error& error) {
  throw Error{error.code(), pass.name + ": " + error.what()};
}

}  // namespace

PassCompiler::PassCompiler(Gpu& gpu)
    : gpu_{gpu},
      layout_{gpu.layout({storage_entry(WGPUShaderStage_Compute, true),
                          storage_entry(WGPUShaderStage_Compute), storage_entry(WGPUShaderStage_Compute)})} {}

std::shared_ptr<const ComputePipeline> PassCompiler::compile(const ComputePass& pass) {
  std::erase_if(by_code_, [](const auto& entry) { return entry.second.expired(); });
  const std::string code = whole_code(pass);
  if (const auto found = by_code_.find(code); found != by_code_.end()) return found->second.lock();

  Shader module;
  ComputePipeline pipeline;
  std::string report = gpu_.objections_to([&] { module = gpu_.bare_shader(code); });
  if (report.empty())
    report = gpu_.objections_to([&] { pipeline = gpu_.compute_pipeline(module, "orrery_main", layout_); });
  if (!report.empty()) throw shader_error(report, pass);
  auto shared = std::make_shared<const ComputePipeline>(std::move(pipeline));
  by_code_[code] = shared;
  return shared;
}

}  // namespace orrery::render
