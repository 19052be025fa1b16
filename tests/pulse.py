"""A private PulseAudio server to play into and record from.

The fixtures `no_card` and `pulse` set the environment, so they also hold for the programs that a
test starts.
"""

import contextlib
import signal
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pytest

from tests.programs import require

SPEAKERS = [
    *("front-left", "front-right", "front-center", "lfe"),
    *("rear-left", "rear-right", "side-left", "side-right"),
]


class Sink(NamedTuple):
    rate: int = 48000
    channels: int = 2

    @property
    def channel_map(self):
        return "mono" if self.channels == 1 else ",".join(SPEAKERS[: self.channels])


def wait_until(condition, seconds=20):
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline, "waited in vain"
        time.sleep(0.01)


class Recording:
    def __init__(self, path, sink):
        self._path, self.rate, self._channels = path, sink.rate, sink.channels

    @property
    def samples(self):
        """All that has been heard so far, as (frames, channels)."""
        data = self._path.read_bytes()
        frames = len(data) // (4 * self._channels)
        return np.frombuffer(data, "<f4", frames * self._channels).reshape(frames, self._channels)

    def listen(self, seconds):
        """The next `seconds` of sound."""
        start, frames = len(self.samples), round(seconds * self.rate)
        wait_until(lambda: self._path.stat().st_size >= 4 * self._channels * (start + frames))
        return self.samples[start : start + frames]


class Pulse:
    """A server with a null sink for each entry of `sinks`. The first is the default."""

    def __init__(self, folder):
        self.folder = Path(folder)
        self.sinks = {"Speakers": Sink()}
        self._server = None
        nowhere = f"unix:path={folder}/none"
        self.environment = {
            "PULSE_SERVER": f"unix:{folder}/socket",
            "PULSE_COOKIE": f"{folder}/cookie",
            "ALSA_CONFIG_PATH": "/dev/null",  # Hides the machine's own cards.
            "XDG_RUNTIME_DIR": str(folder),
            "DBUS_SESSION_BUS_ADDRESS": nowhere,
            "DBUS_SYSTEM_BUS_ADDRESS": nowhere,
        }

    def start(self, **sinks):
        """Starts the server afresh, with the sinks given or else those it had."""
        self.kill()
        self.sinks = sinks or self.sinks
        options = "-n --daemonize=no --exit-idle-time=-1 --use-pid-file=no --disable-shm=yes"
        protocol = f"module-native-protocol-unix socket={self.folder}/socket auth-anonymous=1"
        modules = [" ".join(self._sink_module(name)) for name in self.sinks] + [protocol]
        self._server = subprocess.Popen(
            [require("pulseaudio"), *options.split(), *(f"--load={m}" for m in modules)],
            env={**self.environment, "HOME": str(self.folder)},
            stderr=subprocess.DEVNULL,
        )
        wait_until((self.folder / "socket").exists)
        self.control("set-default-sink", next(iter(self.sinks)))

    def kill(self):
        if self._server:
            self._server.kill()
            self._server.wait()
            (self.folder / "socket").unlink(missing_ok=True)

    @contextlib.contextmanager
    def frozen(self):
        """The server keeps its connections, but answers nothing."""
        self._server.send_signal(signal.SIGSTOP)
        try:
            yield
        finally:
            self._server.send_signal(signal.SIGCONT)

    def control(self, *arguments):
        command = [require("pactl"), *arguments]
        return subprocess.check_output(command, env=self.environment, text=True, timeout=20)

    def unplug(self, name):
        for line in self.control("list", "short", "modules").splitlines():
            if f"sink_name={name} " in line:
                self.control("unload-module", line.split()[0])

    def plug_in(self, name):
        self.control("load-module", *self._sink_module(name))

    @contextlib.contextmanager
    def record(self, name=None):
        """Gives a `Recording` of a sink, by default the first, in the sink's own format."""
        name = name or next(iter(self.sinks))
        sink, path = self.sinks[name], self.folder / f"{name}.raw"
        options = (
            f"-d {name}.monitor --raw --format=float32le --latency-msec=20 --rate={sink.rate} "
            f"--channels={sink.channels} --channel-map={sink.channel_map}"
        )
        with path.open("wb") as file:
            recorder = subprocess.Popen(
                [require("parec"), *options.split()],
                env=self.environment,
                stdout=file,
                stderr=subprocess.DEVNULL,
            )
        try:
            wait_until(lambda: path.stat().st_size)
            yield Recording(path, sink)
        finally:
            recorder.kill()
            recorder.wait()

    def _sink_module(self, name):
        sink = self.sinks[name]
        return (
            f"module-null-sink sink_name={name} sink_properties=device.description={name} "
            f"format=float32le rate={sink.rate} channels={sink.channels} "
            f"channel_map={sink.channel_map} norewinds=1"
        ).split()


@pytest.fixture
def no_card(monkeypatch):
    """A machine with no sound card. Gives the `Pulse` that would be one if it were started."""
    if sys.platform != "linux":
        pytest.skip("only on Linux can a test hide the sound card")
    with tempfile.TemporaryDirectory() as folder:  # pytest's folders are too long for a socket.
        server = Pulse(folder)
        for name, value in server.environment.items():
            monkeypatch.setenv(name, value)
        yield server
        server.kill()


@pytest.fixture
def pulse(no_card):
    """A running `Pulse`, with a stereo sink at 48 kHz."""
    no_card.start()
    return no_card
