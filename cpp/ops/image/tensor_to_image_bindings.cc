#include "ops/image/tensor_layout_binding.h"
#include "ops/image/tensor_to_image.h"
#include "wasm/call.h"
#include "wasm/image_binding.h"

namespace tensorlane::image {
namespace {

int32_t CallTensorToImage(const TensorToImageOptions& options) {
  return FinishCall(TensorToImage(GetInput(0), GetOptionalInput(1), GetOptionalInput(2), options, GetOutput(0)));
}

}  // namespace

EMSCRIPTEN_BINDINGS(tensor_to_image) {
  RegisterImageLayout();
  RegisterTensorLayout();
  enum_<ChannelOrder>("ChannelOrder").value("rgb", ChannelOrder::kRgb).value("bgr", ChannelOrder::kBgr);
  value_object<ValueRange>("ValueRange").field("low", &ValueRange::low).field("high", &ValueRange::high);
  register_optional<ValueRange>();
  register_optional<ImageLayout>();
  value_object<TensorToImageOptions>("NativeTensorToImageOptions")
      .field("range", &TensorToImageOptions::range)
      .field("isMinMax", &TensorToImageOptions::is_min_max)
      .field("layout", &TensorToImageOptions::layout)
      .field("channels", &TensorToImageOptions::channels)
      .field("alphaOf", &TensorToImageOptions::alpha_of);
  function("tensorToImage(options)", &CallTensorToImage);
}

}  // namespace tensorlane::image
