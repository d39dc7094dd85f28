#include <algorithm>
#include <cmath>
#include <vector>

#include "ops/detections/decode_detr.h"
#include "ops/detections/decode_media_pipe.h"
#include "ops/detections/decode_yolo.h"
#include "ops/detections/nms.h"
#include "ops/detections/reference.h"
#include "testing/native_host.h"

namespace tensorlane::testing {
namespace {

using namespace detections;

constexpr Transform kTransform{{0.5, 1, 30, 16}, {2, -3, 4, 8}};

Exact MapToImage(Exact coordinate, size_t index) {
  return (index % 2 == 0 ? kTransform.x : kTransform.y).MapToImage(static_cast<double>(coordinate));
}

bool IsClose(Exact actual, Exact expected) {
  return actual == expected || (std::isnan(actual) && std::isnan(expected)) ||
         std::abs(actual - expected) <= 1e-5 * (1 + std::abs(expected));
}

NmsParams ConsumeNmsParams(FuzzInput& fuzz) {
  if (fuzz.ConsumeIntInRange(0, 40) == 0) {
    return {fuzz.PickValue<double>({NAN, -1, 1e300, 1}), fuzz.PickValue<double>({NAN, 1e300, -INFINITY}),
            fuzz.PickValue({INT32_MIN, 0, INT32_MAX})};
  }
  return {fuzz.ConsumeIntInRange(0, 10) / 10.0, fuzz.ConsumeIntInRange(-2, 8) / 10.0,
          fuzz.PickValue({0, 1, 3, 20, INT32_MAX, INT32_MAX})};
}

bool AreValid(const NmsParams& params) {
  return params.iou_threshold >= 0 && params.iou_threshold <= 1 && !std::isnan(params.score_threshold.value_or(0)) &&
         params.max_detections >= 0;
}

DetectionSinks GetSinks(const Call& call) {
  return {call.GetOutput(0), call.GetOutput(1), call.GetOutput(2), call.GetOutput(3)};
}

void CheckNms(FuzzInput& fuzz) {
  const int64_t count = fuzz.ConsumeIntInRange(0, fuzz.PickValue({10, 10, 10, 40, 40, 60, 60, 200}));
  auto corners = fuzz.ConsumeValues<double>(4 * count, fuzz.ConsumeIntInRange(0, 7) == 0);
  if (fuzz.ConsumeIntInRange(0, 3) > 0) {
    const double scale = fuzz.PickValue({1.0, 1.0, 1.0, 1e-22, 1e18, 1e-160, 1e150});
    for (int64_t i = 0; i < 4 * count; ++i) {
      corners[i] = i % 4 < 2 ? corners[i] * scale : corners[i - 2] + (std::abs(corners[i]) + 1) * scale;
    }
  }
  const Scores boxes = CreateScores(PickNumericDType(fuzz), corners);
  const Scores scores = CreateScores(PickFloatDType(fuzz), fuzz.ConsumeValues<double>(count, fuzz.ConsumeBool()));
  const bool has_classes = fuzz.ConsumeBool();
  const Scores classes = CreateScores(PickNumericDType(fuzz),
                                      has_classes ? fuzz.ConsumeValues<double>(count) : std::vector<double>(count));
  NmsParams params = ConsumeNmsParams(fuzz);
  if (fuzz.ConsumeBool()) params.score_threshold.reset();

  Call call(fuzz);
  const Source box_input = call.AddInput({count, 4}, boxes.stored, boxes.dtype);
  const Source score_input = call.AddInput({count}, scores.stored, scores.dtype);
  const auto class_input =
      has_classes ? std::optional(call.AddInput({count}, classes.stored, classes.dtype)) : std::nullopt;
  TL_CHECK(Nms(box_input, score_input, class_input, params, call.GetOutput(0)).ok() == AreValid(params));
  if (!AreValid(params)) return;
  const bool uses_float32 = boxes.dtype == DType::kFloat32 || boxes.dtype == DType::kFloat16;
  const auto compute_expected = uses_float32 ? ComputeReferenceNms<float> : ComputeReferenceNms<double>;
  TL_CHECK(call.GetResultValues<int32_t>(0) == compute_expected(boxes.values, scores.values, classes.values, params));
}

template <class T>
void CheckDecodeYolo(FuzzInput& fuzz) {
  const auto format = fuzz.PickValue({YoloFormat::kV8, YoloFormat::kV5, YoloFormat::kEndToEnd});
  const bool is_v8 = format == YoloFormat::kV8;
  const bool is_end_to_end = format == YoloFormat::kEndToEnd;
  const int64_t first_class = is_v8 ? 4 : 5;
  const int64_t class_count = is_end_to_end ? 1 : fuzz.ConsumeIntInRange(1, fuzz.PickValue({3, 30, 30, 300}));
  const int64_t extra_count = fuzz.PickValue({0, 0, 1, 5});
  const int64_t first_extra = first_class + class_count;
  const int64_t channel_count = first_extra + extra_count;
  const int64_t anchor_count = fuzz.ConsumeIntInRange(0, std::min<int64_t>(90, 900 / channel_count));
  const auto get_index = [&](int64_t anchor, int64_t channel) {
    return is_v8 ? channel * anchor_count + anchor : anchor * channel_count + channel;
  };
  auto values = fuzz.ConsumeValues<double>(anchor_count * channel_count, fuzz.ConsumeIntInRange(0, 3) == 0);
  const uint64_t sparsity = fuzz.PickValue({1, 4, 100});
  const bool may_exceed_one = fuzz.ConsumeIntInRange(0, 15) == 0;
  for (int64_t anchor = 0; anchor < anchor_count && !may_exceed_one; ++anchor) {
    for (int64_t channel = 4; channel < first_extra; ++channel) {
      double& score = values[get_index(anchor, channel)];
      if (!std::isnan(score)) score = fuzz.ConsumeBits() % sparsity == 0 ? fuzz.ConsumeBits() % 17 / 16.0 : 0;
    }
  }
  const Scores output = CreateScores(sizeof(T) == 4 && fuzz.ConsumeBool() ? DType::kFloat16 : GetDType<T>(), values);
  NmsParams nms = ConsumeNmsParams(fuzz);
  YoloParams params{nms.score_threshold.value_or(0),
                    nms.iou_threshold,
                    kTransform,
                    {},
                    format,
                    nms.max_detections,
                    fuzz.ConsumeBool(),
                    fuzz.ConsumeBool()};
  if (extra_count > 0) params.class_count = class_count;
  Call call(fuzz);
  const Dims shape = is_v8 ? Dims{1, channel_count, anchor_count} : Dims{1, anchor_count, channel_count};
  const bool is_ok =
      DecodeYolo(call.AddInput(shape, output.stored, output.dtype), params, GetSinks(call), call.GetOutput(4)).ok();

  std::vector<Exact> corners, scores, classes;
  std::vector<int32_t> anchors;
  bool is_valid = AreValid(nms);
  const double threshold = std::min(params.score_threshold, 1.0);
  for (int32_t anchor = 0; anchor < anchor_count; ++anchor) {
    std::vector<T> row(channel_count);
    for (int64_t i = 0; i < channel_count; ++i) row[i] = output.values[get_index(anchor, i)];
    if (!is_v8 && !(row[4] > threshold)) continue;
    const auto best = std::min_element(row.begin() + first_class, row.begin() + first_extra, RanksAbove);
    const Exact class_index = is_end_to_end ? std::floor(*best + 0.5) : best - row.begin() - first_class;
    is_valid &= (is_v8 || row[4] <= 1) && (is_end_to_end || !(*best > 1)) && class_index >= 0 && class_index < 1e9;
    const T score = is_v8 ? *best : is_end_to_end ? row[4] : *best * row[4];
    if (!(score > threshold)) continue;
    for (size_t i = 0; i < 4 && params.normalized; ++i) row[i] *= i % 2 == 0 ? 16 : 8;
    const auto box =
        is_end_to_end ? Box<T>{row[0], row[1], row[2], row[3]} : ConvertCenterToCorners(row[0], row[1], row[2], row[3]);
    corners.insert(corners.end(), box.begin(), box.end());
    scores.push_back(score);
    classes.push_back(class_index);
    anchors.push_back(anchor);
  }
  is_valid &= params.normalized || corners.empty() ||
              !std::ranges::all_of(corners, [](Exact corner) { return std::abs(corner) <= 2; });
  TL_CHECK(is_ok == is_valid);
  if (!is_valid) return;

  if (is_end_to_end) nms.iou_threshold = INFINITY;
  const auto kept =
      ComputeReferenceNms<T>(corners, scores, params.agnostic ? std::vector<Exact>(scores.size()) : classes, nms);
  TL_CHECK(call.GetResultShape(4) == Dims({std::ssize(kept), extra_count}));
  const auto actual_corners = call.GetResultValues<T>(0);
  const auto actual_scores = call.GetResultValues<T>(1);
  const auto actual_classes = call.GetResultValues<int32_t>(2);
  const auto actual_anchors = call.GetResultValues<int32_t>(3);
  const auto actual_extras = call.GetResultValues<T>(4);
  for (size_t i = 0; i < kept.size(); ++i) {
    const int32_t anchor = anchors[kept[i]];
    TL_CHECK(actual_anchors.at(i) == anchor && actual_scores.at(i) == scores[kept[i]] &&
             actual_classes.at(i) == classes[kept[i]]);
    for (size_t j = 0; j < 4; ++j)
      TL_CHECK(IsClose(actual_corners.at(4 * i + j), MapToImage(corners[4 * kept[i] + j], j)));
    for (int64_t j = 0; j < extra_count; ++j) {
      TL_CHECK(IsClose(actual_extras.at(i * extra_count + j), output.values[get_index(anchor, first_extra + j)]));
    }
  }
}

// Scores may differ by rounding, so this checks each detection, their order, and bounds on their count.
template <class T>
void CheckDecodeDetr(FuzzInput& fuzz) {
  const bool is_softmax = fuzz.ConsumeBool();
  const int64_t class_count = fuzz.ConsumeIntInRange(is_softmax ? 2 : 1, fuzz.PickValue({4, 20, 90}));
  const int64_t query_count = fuzz.ConsumeIntInRange(0, std::min<int64_t>(40, 300 / class_count));
  const auto logits = fuzz.ConsumeValues<T>(query_count * class_count, fuzz.ConsumeIntInRange(0, 3) == 0);
  const auto boxes = fuzz.ConsumeValues<T>(query_count * 4);
  const double threshold = fuzz.ConsumeIntInRange(-1, 11) / 10.0;
  Call call(fuzz);
  const Source logit_input = call.AddInput({1, query_count, class_count}, logits);
  TL_CHECK(DecodeDetr(logit_input, call.AddInput({1, query_count, 4}, boxes),
                      {kTransform, threshold, is_softmax ? DetrActivation::kSoftmax : DetrActivation::kSigmoid},
                      GetSinks(call))
               .ok());

  std::vector<double> scores(logits.size(), NAN);
  for (size_t offset = 0; offset < logits.size(); offset += class_count) {
    const T* row = &logits[offset];
    const double max_logit = *std::max_element(row, row + class_count);
    double sum = 0;
    for (int64_t i = 0; i < class_count; ++i) {
      sum += std::exp(row[i] - max_logit);
      if (!is_softmax) scores[offset + i] = 1 / (1 + std::exp(-static_cast<double>(row[i])));
    }
    const T* best = std::max_element(row, row + class_count - 1);
    if (is_softmax) scores[offset + (best - row)] = std::exp(*best - max_logit) / sum;
  }
  const auto count_above = [&](double bound) {
    return std::min<int64_t>(query_count, std::ranges::count_if(scores, [&](double score) { return score > bound; }));
  };
  const auto actual_corners = call.GetResultValues<T>(0);
  const auto actual_scores = call.GetResultValues<T>(1);
  const auto classes = call.GetResultValues<int32_t>(2);
  const auto queries = call.GetResultValues<int32_t>(3);
  TL_CHECK(std::ssize(queries) >= count_above(threshold + 1e-5) &&
           std::ssize(queries) <= count_above(threshold - 1e-5));
  for (int64_t i = 0; i < std::ssize(queries); ++i) {
    TL_CHECK(IsClose(actual_scores.at(i), scores.at(queries[i] * class_count + classes.at(i))));
    TL_CHECK(actual_scores[i] > threshold && count_above(actual_scores[i] + 1e-5) <= i);
    const T* box = &boxes.at(4 * queries[i]);
    const auto corners = ConvertCenterToCorners<double>(box[0] * 16, box[1] * 8, box[2] * 16, box[3] * 8);
    for (size_t j = 0; j < 4; ++j) TL_CHECK(IsClose(actual_corners.at(4 * i + j), MapToImage(corners[j], j)));
  }
}

template <class T>
void CheckDecodeMediaPipe(FuzzInput& fuzz) {
  Dims strides;
  for (int64_t i = fuzz.ConsumeIntInRange(1, 4); i > 0; --i)
    strides.push_back(fuzz.PickValue({4, 8, 8, 99, INT32_MAX}));
  std::vector<double> centers;
  for (int begin = 0, end = 0; begin < strides.size(); begin = end) {
    while (end < strides.size() && strides[end] == strides[begin]) ++end;
    const auto column_count = CeilDiv<int64_t>(16, strides[begin]);
    const auto row_count = CeilDiv<int64_t>(8, strides[begin]);
    for (int64_t i = 0; i < column_count * row_count * 2 * (end - begin); ++i) {
      const auto [row, column] = std::div(i / (2 * (end - begin)), column_count);
      centers.insert(centers.end(), {(column + 0.5) * 16 / column_count, (row + 0.5) * 8 / row_count});
    }
  }
  const bool has_wrong_count = fuzz.ConsumeIntInRange(0, 20) == 0;
  const int64_t anchor_count = std::ssize(centers) / 2 + (has_wrong_count ? 1 : 0);
  const int64_t row_length = 4 + 2 * fuzz.PickValue({0, 1, 6});
  auto regressions = fuzz.ConsumeValues<T>(anchor_count * row_length, fuzz.ConsumeIntInRange(0, 7) == 0);
  for (T& value : regressions) value = std::abs(value);
  std::vector<T> logits(anchor_count);
  for (T& logit : logits) logit = fuzz.ConsumeBits() % 64 == 0 ? NAN : fuzz.ConsumeBits() % 41 / 4.0 - 5;
  const NmsParams nms = ConsumeNmsParams(fuzz);
  const MediaPipeParams params{kTransform, nms.score_threshold.value_or(0), nms.iou_threshold};
  Call call(fuzz);
  const Source regression_input = call.AddInput({1, anchor_count, row_length}, regressions);
  const bool is_valid = AreValid({nms.iou_threshold, nms.score_threshold, 0}) && !has_wrong_count;
  TL_CHECK(DecodeMediaPipe(regression_input, call.AddInput({1, anchor_count, 1}, logits), strides, params,
                           {call.GetOutput(0), call.GetOutput(1), call.GetOutput(2)})
               .ok() == is_valid);
  if (!is_valid) return;

  const auto get_score = [&](int32_t i) { return 1 / (1 + std::exp(-static_cast<double>(logits[i]))); };
  const auto get_position = [&](int32_t i, int64_t j) {
    return regressions[i * row_length + j] + centers[2 * i + j % 2];
  };
  const auto get_box = [&](int32_t i) {
    return ConvertCenterToCorners<double>(get_position(i, 0), get_position(i, 1), regressions[i * row_length + 2],
                                          regressions[i * row_length + 3]);
  };
  auto remaining = ComputeReferenceOrder({logits.begin(), logits.end()});
  std::erase_if(remaining, [&](int32_t i) { return !(get_score(i) > params.score_threshold); });
  const auto corners = call.GetResultValues<T>(0);
  const auto scores = call.GetResultValues<T>(1);
  const auto keypoints = call.GetResultValues<T>(2);
  size_t count = 0;
  for (; !remaining.empty(); ++count) {
    const int32_t best = remaining[0];
    std::vector<double> sums(row_length);
    double total_weight = 0;
    std::erase_if(remaining, [&](int32_t i) {
      if (i != best && !(ComputeReferenceIou(get_box(best), get_box(i)) > params.iou_threshold)) return false;
      total_weight += get_score(i);
      for (int64_t j = 0; j < row_length; ++j) sums[j] += get_score(i) * (j < 4 ? get_box(i)[j] : get_position(i, j));
      return true;
    });
    TL_CHECK(IsClose(scores.at(count), get_score(best)));
    for (int64_t j = 0; j < row_length; ++j) {
      const T actual = j < 4 ? corners.at(4 * count + j) : keypoints.at(count * (row_length - 4) + j - 4);
      TL_CHECK(IsClose(actual, MapToImage(sums[j] / total_weight, j)));
    }
  }
  TL_CHECK(scores.size() == count);
}

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  FuzzInput fuzz(data, size);
  fuzz.PickValue({CheckNms, CheckNms, CheckDecodeYolo<float>, CheckDecodeYolo<double>, CheckDecodeDetr<float>,
                  CheckDecodeDetr<double>, CheckDecodeMediaPipe<float>, CheckDecodeMediaPipe<double>})(fuzz);
  return 0;
}

}  // namespace tensorlane::testing
