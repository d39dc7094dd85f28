tensorlane_add_library(detections
  SOURCES
    decode_detr.cc
    decode_media_pipe.cc
    decode_yolo.cc
    nms.cc
    results.cc
    suppressor.cc
  KERNELS
    kernels/box_list.cc
    kernels/box_tree.cc
    kernels/points.cc
    kernels/scores.cc
    kernels/suppression.cc
  DEPENDS matrix_tiles reduction selection
  FUZZERS fuzzer.cc
  MODULES
    detections bindings.cc
    detr detr_bindings.cc
    media_pipe media_pipe_bindings.cc)
