#include <memory>

#include "core/scratch.h"
#include "ops/audio/pcm_to_mono.h"
#include "wasm/call.h"

namespace tensorlane::audio {
namespace {

struct PcmOptions {
  std::optional<int32_t> channel_count;
};

}  // namespace

EMSCRIPTEN_BINDINGS(audio_pcm) {
  register_optional<int32_t>();
  value_object<PcmOptions>("PcmParams").field("channelCount", &PcmOptions::channel_count);

  function(
      "pcmToMono(params)", +[](const PcmOptions& options) {
        return FinishCall(PcmToMono(GetInput(0), options.channel_count, GetOutput(0)));
      });
  function(
      "pcmChannelsToMono(channelCount)", +[](int32_t channel_count) {
        const std::span channels(Allocate<Source>(channel_count), channel_count);
        for (int32_t i = 0; i < channel_count; ++i) std::construct_at(&channels[i], GetInput(i));
        return FinishCall(PcmChannelsToMono(channels, GetOutput(0)));
      });
}

}  // namespace tensorlane::audio
