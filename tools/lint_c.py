"""Builds the core with warnings as errors, and runs clang-tidy on the C files given."""

import os
import subprocess
import sys
import sysconfig
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from benchmarks.peers.native import DEFINES

FLAGS = [
    *("-Wall", "-Wextra", "-Issaudio/native", "-Issaudio/native/include"),
    *("-Ibindings/c", "-Ibindings/world", "-DSEAL_AUDIO_THREAD"),
    *("-isystem", sysconfig.get_path("include"), "-isystem/usr/include/SDL2", *DEFINES),
]


def passes(*command: str | Path) -> bool:
    done = subprocess.run(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True)
    if done.returncode:
        print(done.stdout)
    return done.returncode == 0


def is_tidy(file: str) -> bool:
    return passes(Path(sys.executable).with_name("clang-tidy"), "--quiet", file, "--", *FLAGS)


def builds_with_no_warning() -> bool:
    configured = passes("cmake", "-S", ".", "-B", "build/lint", "-DCMAKE_C_FLAGS=-Werror")
    return configured and passes("cmake", "--build", "build/lint", "--target", "ssaudio")


if __name__ == "__main__":
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        results = [pool.submit(builds_with_no_warning)]
        results += [pool.submit(is_tidy, file) for file in sys.argv[1:]]
    sys.exit(not all(result.result() for result in results))
