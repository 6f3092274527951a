#include "screen.hpp"

#include <mutex>
#include <orrery/core/error.hpp>

#include "painter.hpp"

namespace orrery::render {

Screen::Screen(Gpu& gpu, Pipelines& pipelines, std::shared_ptr<NativeWindow> window)
    : gpu_{gpu}, pipelines_{pipelines}, window_{std::move(window)} {
  if (!window_ || window_->has_target)
    throw Error{Code::misuse, "this window is a target already; give that one more views"};
  // NVIDIA's driver has Xlib call it when the display closes, and releasing the last instance unloads it.
  static std::once_flag kept;
  std::call_once(kept, wgpuInstanceAddRef, gpu.instance());
  make_surface();
  window_->has_target = true;
}

void Screen::make_surface() {
  const WGPUSurfaceSourceXlibWindow source{.chain = {.sType = WGPUSType_SurfaceSourceXlibWindow},
                                           .display = window_->x11_display(),
                                           .window = window_->x11_window()};
  const WGPUSurfaceDescriptor descriptor{.nextInChain = &source.chain};
  decltype(surface_) surface{wgpuInstanceCreateSurface(gpu_.instance(), &descriptor)};

  // wgpu aborts on a configuration that the surface does not offer.
  WGPUSurfaceCapabilities offered{};
  wgpuSurfaceGetCapabilities(surface, gpu_.adapter(), &offered);
  format_ = WGPUTextureFormat_Undefined;
  for (const WGPUTextureFormat format : std::span{offered.formats, offered.formatCount}) {
    if (format == WGPUTextureFormat_BGRA8UnormSrgb || format == colour_format) format_ = format;
  }
  wgpuSurfaceCapabilitiesFreeMembers(offered);
  if (format_ == WGPUTextureFormat_Undefined) {
    throw Error{Code::unavailable, gpu_.adapter_name() +
                                       " cannot draw in a window on this display; set "
                                       "VK_DRIVER_FILES to another driver's manifest"};
  }
  surface_ = std::move(surface);
}

Screen::~Screen() {
  wgpuDevicePoll(gpu_.device(), 1, nullptr);
  window_->has_target = false;
}

void Screen::show(const Texture& picture, glm::uvec2 size, bool is_new) {
  window_->is_damaged |= is_new;
  if (!window_->is_damaged) return;
  if (surface_ == nullptr) make_surface();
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
  // Configuring a lost one would abort.
  if (acquired.status == WGPUSurfaceGetCurrentTextureStatus_Lost) surface_ = {};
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
