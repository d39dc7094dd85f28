#pragma once

#include "core/image_layout.h"
#include "core/sink.h"
#include "core/source.h"
#include "ops/image/geometry.h"
#include "ops/image/pixel_options.h"

namespace tensorlane::image {

// `image` is 1-D uint8. `transform` receives four float64 values: scaleX, scaleY, offsetX and offsetY.
Status ImageToTensor(const Source& image, const ImageLayout& layout, const Geometry& geometry,
                     const PixelOptions& options, Sink tensor, Sink transform);

}  // namespace tensorlane::image
