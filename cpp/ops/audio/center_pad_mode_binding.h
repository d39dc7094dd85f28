#pragma once

#include "ops/audio/frame_reader.h"
#include "wasm/call.h"

namespace tensorlane::audio {

inline void RegisterCenterPadMode() {
  enum_<CenterPadMode>("CenterPadMode")
      .value("constant", CenterPadMode::kConstant)
      .value("reflect", CenterPadMode::kReflect);
}

}  // namespace tensorlane::audio
