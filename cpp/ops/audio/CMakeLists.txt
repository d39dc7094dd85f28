tensorlane_add_library(audio
  SOURCES
    feature_normalization.cc
    frame_reader.cc
    istft.cc
    kaldi_fbank.cc
    mel_energies.cc
    mel_spectrogram.cc
    mel_tables.cc
    pcm_to_mono.cc
    power_to_db.cc
    resample.cc
    resample_tables.cc
    sample_reader.cc
    stft.cc
    stft_tables.cc
    validation.cc
    whisper_log_mel.cc
    window_function.cc
  KERNELS
    kernels/downmix.cc
    kernels/log.cc
    kernels/mel.cc
    kernels/overlap_add.cc
    kernels/polyphase.cc
    kernels/preemphasis.cc
  DEPENDS fft padding reduction
  FUZZERS fuzzer.cc signal_fuzzer.cc
  MODULES
    audio_features feature_bindings.cc
    audio_pcm pcm_bindings.cc
    audio_resample resample_bindings.cc
    audio_stft stft_bindings.cc)
