"""The world library as the wheel has it, on any system. Its host is Python itself."""

import subprocess
import sys

from _ssaudio.bridge import ffi, lib

from ssaudio.hosts import build

HOST = """
import ctypes, signal, sys
ssa, world = ctypes.CDLL(sys.argv[1]), ctypes.c_void_p()
ssa.ssa_world_message.restype = ctypes.c_char_p
interrupt = signal.getsignal(signal.SIGINT)
print(ssa.ssa_world_create(2, None, None, ctypes.byref(world)), ssa.ssa_world_message().decode())
print(ssa.ssa_world_tick(world), signal.getsignal(signal.SIGINT) is interrupt)
"""


def start(library):
    command = [sys.executable, "-c", HOST, library]
    return subprocess.check_output(command, stdin=subprocess.DEVNULL, text=True).splitlines()


def test_it_starts_and_ticks(tmp_path):
    assert start(build.world_library(tmp_path)) == ["0 ", "0 True"]


def test_the_extension_refuses_a_library_that_was_built_from_other_headers():
    links = ffi.new("uint32_t[1000]")  # the first is the fingerprint
    assert not lib.link_library(int(ffi.cast("uintptr_t", links)))
    assert not any(links)
