"""Other engines, timed on the work in `benchmarks.workloads`.

native.faudio(count), native.openal(count, resampler)    ns for each voice and frame
native.openal_with(count, *effects)    the same
web_audio.chromium(count), web_audio.web_audio_api(count)    times real time
"""
