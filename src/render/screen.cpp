#include "screen.hpp"

#include <orrery/core/error.hpp>

#include "painter.hpp"

namespace orrery::render {

Screen::Screen(Gpu& gpu, Pipelines& pipelines, std::shared_ptr<NativeWindow> window)
    : gpu_{gpu}, pipelines_{pipelines}, window_{std::move(window)} {
  if (!window_ || window_->has_target)
    throw Error{Code::misuse, "this window is a target already; give that one more views"};
  const WGPUSurfaceSourceXlibWindow source{.chain = {.sType = WGPUSType_SurfaceSourceXlibWindow},
                                           .display = window_->x11_display(),
                                           .window = window_->x11_window()};
  const WGPUSurfaceDescriptor descriptor{.nextInChain = &source.chain};
  surface_ = decltype(surface_){wgpuInstanceCreateSurface(gpu.instance(), &descriptor)};

  // wgpu aborts on a configuration that the surface does not offer.
  WGPUSurfaceCapabilities offered{};
  wgpuSurfaceGetCapabilities(surface_, gpu.adapter(), &offered);
  for (const WGPUTextureFormat format : std::span{offered.formats, offered.formatCount}) {
    if (format == WGPUTextureFormat_BGRA8UnormSrgb || format == colour_format) format_ = format;
  }
  wgpuSurfaceCapabilitiesFreeMembers(offered);
  if (format_ == WGPUTextureFormat_Undefined) {
    throw Error{Code::unavailable, gpu.adapter_name() +
                                       " cannot draw in a window on this display; set "
                                       "VK_DRIVER_FILES to another driver's manifest"};
  }
  window_->has_target = true;
}

Screen::~Screen() {
  wgpuDevicePoll(gpu_.device(), 1, nullptr);
  window_->has_target = false;
}

void Screen::show(const Texture& picture, glm::uvec2 size, bool is_new) {
  window_->is_damaged |= is_new;
  if (!window_->is_damaged) return;
  if (configured_ != size) {
    const WGPUSurfaceConfiguration configuration{.device = gpu_.device(),
                                                 .format = format_,
                                                 .usage = WGPUTextureUsage_RenderAttachment,
                                                 .width = size.x,
                                                 .height = size.y,
                                                 .presentMode = WGPUPresentMode_Fifo};
    wgpuSurfaceConfigure(surface_, &configuration);
    configured_ = size;
  }
  WGPUSurfaceTexture acquired{};
  wgpuSurfaceGetCurrentTexture(surface_, &acquired);
  const bool is_optimal = acquired.status == WGPUSurfaceGetCurrentTextureStatus_SuccessOptimal;
  if (!is_optimal) configured_ = {};
  Texture back{.handle = decltype(back.handle){acquired.texture}};
  if (!is_optimal && acquired.status != WGPUSurfaceGetCurrentTextureStatus_SuccessSuboptimal) return;

  back.view = decltype(back.view){wgpuTextureCreateView(back.handle, nullptr)};
  const Encoder encoder = gpu_.encoder();
  const BindGroup source = gpu_.bind(pipelines_.present_layout(), {{.textureView = picture.view}});
  const RenderPass pass = begin_pass(encoder, std::array{cleared(back.view)}, nullptr, size, source);
  wgpuRenderPassEncoderSetPipeline(pass, pipelines_.present(format_));
  wgpuRenderPassEncoderDraw(pass, 3, 1, 0, 0);
  wgpuRenderPassEncoderEnd(pass);
  gpu_.submit(encoder);
  wgpuSurfacePresent(surface_);
  window_->is_damaged = !is_optimal;
}

}  // namespace orrery::render
