#include "ops/geometry/warp_image.h"
#include "wasm/call.h"
#include "wasm/image_binding.h"

namespace tensorlane::geometry {

EMSCRIPTEN_BINDINGS(warp) {
  RegisterImageLayout();
  register_optional<int32_t>();
  enum_<WarpMapping>("WarpMapping").value("matrix", WarpMapping::kMatrix).value("quad", WarpMapping::kQuad);
  enum_<WarpFilter>("WarpFilter").value("linear", WarpFilter::kLinear).value("cubic", WarpFilter::kCubic);
  enum_<WarpBorder>("WarpBorder").value("constant", WarpBorder::kConstant).value("replicate", WarpBorder::kReplicate);
  value_object<WarpOptions>("WarpOptions")
      .field("mapping", &WarpOptions::mapping)
      .field("width", &WarpOptions::width)
      .field("height", &WarpOptions::height)
      .field("filter", &WarpOptions::filter)
      .field("border", &WarpOptions::border)
      .field("padValue", &WarpOptions::pad_value);
  function(
      "warpImage(layout, options)", +[](const ImageLayout& layout, const WarpOptions& options) {
        return FinishCall(WarpImage(GetInput(0), layout, GetInput(1), options, GetOutput(0), GetOutput(1)));
      });
}

}  // namespace tensorlane::geometry
