#include "ops/image/image_to_tensor.h"
#include "ops/image/tensor_layout_binding.h"
#include "wasm/call.h"
#include "wasm/image_binding.h"

namespace tensorlane::image {
namespace {

int32_t CallWithGeometry(const ImageLayout& layout, const Expected<Geometry>& geometry, const PixelOptions& options) {
  if (!geometry) return FinishCall(Error(geometry.error()));
  return FinishCall(ImageToTensor(GetInput(0), layout, *geometry, options, GetOutput(0), GetOutput(1)));
}

int32_t CallImageToTensor(const ImageLayout& layout, const GeometryOptions& geometry, const PixelOptions& options) {
  return CallWithGeometry(layout, PlanGeometry(layout, geometry), options);
}

int32_t CallProcessImage(const ImageLayout& layout, const ProcessorGeometryOptions& geometry,
                         const PixelOptions& options) {
  return CallWithGeometry(layout, PlanProcessorGeometry(layout, geometry), options);
}

void RegisterGeometryOptions() {
  enum_<Fit>("ImageFit").value("stretch", Fit::kStretch).value("contain", Fit::kContain).value("cover", Fit::kCover);
  enum_<Position>("ImagePosition").value("center", Position::kCenter).value("start", Position::kStart);
  value_object<Size>("ImageSize").field("width", &Size::width).field("height", &Size::height);
  value_object<CropBox>("CropBox")
      .field("x", &CropBox::x)
      .field("y", &CropBox::y)
      .field("width", &CropBox::width)
      .field("height", &CropBox::height);
  register_optional<Size>();
  register_optional<CropBox>();
  value_object<GeometryOptions>("ImageGeometryOptions")
      .field("crop", &GeometryOptions::crop)
      .field("width", &GeometryOptions::width)
      .field("height", &GeometryOptions::height)
      .field("fit", &GeometryOptions::fit)
      .field("position", &GeometryOptions::position)
      .field("shortestEdge", &GeometryOptions::shortest_edge)
      .field("maxEdge", &GeometryOptions::max_edge)
      .field("multipleOf", &GeometryOptions::multiple_of)
      .field("centerCrop", &GeometryOptions::center_crop)
      .field("padTo", &GeometryOptions::pad_to);
  value_object<ProcessorGeometryOptions>("ProcessorGeometryOptions")
      .field("resizedSize", &ProcessorGeometryOptions::resized_size)
      .field("resizeCropSize", &ProcessorGeometryOptions::resize_crop_size)
      .field("cropSize", &ProcessorGeometryOptions::crop_size)
      .field("padSize", &ProcessorGeometryOptions::pad_size)
      .field("sizeDivisor", &ProcessorGeometryOptions::size_divisor);
}

void RegisterPixelOptions() {
  enum_<Channels>("ImageChannels")
      .value("rgb", Channels::kRgb)
      .value("bgr", Channels::kBgr)
      .value("gray", Channels::kGray);
  enum_<Filter>("ImageFilter")
      .value("pillow-bilinear", Filter::kPillowBilinear)
      .value("pillow-bicubic", Filter::kPillowBicubic)
      .value("pillow-lanczos", Filter::kPillowLanczos)
      .value("pillow-nearest", Filter::kPillowNearest)
      .value("opencv-linear", Filter::kOpenCvLinear);
  value_object<Color>("BackgroundColor")
      .field("red", &Color::red)
      .field("green", &Color::green)
      .field("blue", &Color::blue);
  value_object<ChannelValues>("ChannelValues")
      .field("listLength", &ChannelValues::list_length)
      .field("first", &ChannelValues::first)
      .field("second", &ChannelValues::second)
      .field("third", &ChannelValues::third);
  value_object<Quantization>("Quantization")
      .field("scale", &Quantization::scale)
      .field("zeroPoint", &Quantization::zero_point)
      .field("dtype", &Quantization::dtype);
  register_optional<Color>();
  register_optional<ChannelValues>();
  register_optional<Quantization>();
  value_object<PixelOptions>("PixelOptions")
      .field("background", &PixelOptions::background)
      .field("channels", &PixelOptions::channels)
      .field("filter", &PixelOptions::filter)
      .field("padValue", &PixelOptions::pad_value)
      .field("scale", &PixelOptions::scale)
      .field("mean", &PixelOptions::mean)
      .field("std", &PixelOptions::std)
      .field("layout", &PixelOptions::layout)
      .field("dtype", &PixelOptions::dtype)
      .field("quantization", &PixelOptions::quantization);
}

}  // namespace

EMSCRIPTEN_BINDINGS(image) {
  register_optional<int32_t>();
  register_optional<double>();
  RegisterImageLayout();
  RegisterTensorLayout();
  RegisterGeometryOptions();
  RegisterPixelOptions();
  function("imageToTensor(layout, geometry, options)", &CallImageToTensor);
  function("processImage(layout, geometry, options)", &CallProcessImage);
}

}  // namespace tensorlane::image
