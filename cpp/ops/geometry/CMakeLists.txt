tensorlane_add_library(geometry
  SOURCES
    decode_text_boxes.cc
    estimate_similarity.cc
    homography.cc
    map_points.cc
    min_area_rectangle.cc
    polygon_mean.cc
    reading_order.cc
    regions.cc
    warp_image.cc
    warp_source.cc
  KERNELS
    kernels/points.cc
    kernels/probability_map.cc
    kernels/warp.cc
    kernels/warp_positions.cc
  DEPENDS interpolation
  TESTS geometry_test.cc
  FUZZERS fuzzer.cc
  MODULES
    points points_bindings.cc
    text_boxes text_boxes_bindings.cc
    warp warp_bindings.cc)
