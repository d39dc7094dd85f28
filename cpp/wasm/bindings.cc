// The bindings that every module has.
#include "core/cast.h"
#include "wasm/call.h"
#include "wasm/call_frame.h"

namespace tensorlane::inline wasm {

EMSCRIPTEN_BINDINGS(common) {
  enum_<DType>("DType")
      .value("float32", DType::kFloat32)
      .value("float64", DType::kFloat64)
      .value("float16", DType::kFloat16)
      .value("int8", DType::kInt8)
      .value("uint8", DType::kUint8)
      .value("int16", DType::kInt16)
      .value("uint16", DType::kUint16)
      .value("int32", DType::kInt32)
      .value("uint32", DType::kUint32)
      .value("int64", DType::kInt64)
      .value("uint64", DType::kUint64)
      .value("bool", DType::kBool)
      .value("int4", DType::kInt4)
      .value("uint4", DType::kUint4)
      .value("string", DType::kString);

  using enum ErrorInfo::ArgumentKind;
  enum_<ErrorInfo::ArgumentKind>("ErrorArgumentKind")
      .value("number", kNumber)
      .value("text", kText)
      .value("dtype", kDType)
      .value("listStart", kListStart)
      .value("listEnd", kListEnd);

  using Kind = Descriptor::Kind;
  constant("DESCRIPTOR_ABSENT", std::to_underlying(Kind::kAbsent));
  constant("DESCRIPTOR_NUMBER", std::to_underlying(Kind::kNumber));
  constant("DESCRIPTOR_ARRAY", std::to_underlying(Kind::kArray));
  constant("DESCRIPTOR_BYTES", sizeof(Descriptor));
  constant("MAX_STAGED_BYTES", kMaxStagedBytes);
  constant("CALL_FRAME_ADDRESS", kCallFrameAddress);
  constant("MODULE_REGION_BYTES", TENSORLANE_MODULE_REGION_BYTES);

  // Input parsing converts dtypes with whichever module is loaded. Each has the kernels anyway, for its tiles.
  function(
      "cast(dtype, isHostVectorized)", +[](DType dtype, bool is_host_vectorized) {
        return FinishCall(Cast(GetInput(0), dtype, is_host_vectorized, GetOutput(0)));
      });
}

}  // namespace tensorlane::inline wasm
