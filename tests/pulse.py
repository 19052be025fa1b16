"""Private PulseAudio and PipeWire servers to play into and record from.

The fixtures `no_card`, `pulse` and `server` set the environment, so they also hold for the programs
that a test starts.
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
# What would reach for the machine's own hardware, or needs D-Bus.
WIREPLUMBER_OFF = {
    "main": [
        *("alsa_monitor.enabled", "v4l2_monitor.enabled", "libcamera_monitor.enabled"),
        'default_access.properties["enable-flatpak-portal"]',
    ],
    "bluetooth": ["bluez_monitor.enabled"],
}


class Sink(NamedTuple):
    rate: int = 48000
    channels: int = 2
    description: str | None = None  # what a game sees, if not the sink's name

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
        self.path, self.rate, self.channels = path, sink.rate, sink.channels

    @property
    def samples(self):
        """All that has been heard so far, as (frames, channels)."""
        data = self.path.read_bytes()
        frames = len(data) // (4 * self.channels)
        return np.frombuffer(data, "<f4", frames * self.channels).reshape(frames, self.channels)

    def listen(self, seconds):
        """The next `seconds` of sound."""
        start, frames = len(self.samples), round(seconds * self.rate)
        wait_until(lambda: self.path.stat().st_size >= 4 * self.channels * (start + frames))
        return self.samples[start : start + frames]


class Pulse:
    """A server with a null sink for each entry of `sinks`. The first is the default."""

    def __init__(self, folder):
        self.folder = Path(folder)
        self.sinks = {"Speakers": Sink()}
        self.processes = []
        self._socket = self.folder / "pulse/native"
        self._socket.parent.mkdir(mode=0o700, exist_ok=True)
        nowhere = f"unix:path={folder}/none"
        self.environment = {
            "PULSE_SERVER": f"unix:{self._socket}",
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
        self._launch()
        self.make_default(next(iter(self.sinks)))

    def make_default(self, name):
        self.control("set-default-sink", name)
        wait_until(lambda: self.control("get-default-sink").strip() == name)

    def _launch(self):
        options = "-n --daemonize=no --exit-idle-time=-1 --use-pid-file=no --disable-shm=yes"
        protocol = f"module-native-protocol-unix socket={self._socket} auth-anonymous=1"
        modules = [" ".join(self._sink_module(name)) for name in self.sinks] + [protocol]
        modules.insert(0, "module-stream-restore")  # As on a desktop, it remembers a moved game.
        self._spawn("pulseaudio", *options.split(), *(f"--load={m}" for m in modules))
        wait_until(self._socket.exists)

    def _spawn(self, program, *arguments):
        environment = {**self.environment, "HOME": str(self.folder)}
        command = [require(program), *arguments]
        self.processes.append(subprocess.Popen(command, env=environment, stderr=subprocess.DEVNULL))

    def kill(self):
        while self.processes:
            process = self.processes.pop()
            process.kill()
            process.wait()
        self._socket.unlink(missing_ok=True)

    @contextlib.contextmanager
    def frozen(self):
        """The server keeps its connections, but answers nothing."""
        for process in self.processes:
            process.send_signal(signal.SIGSTOP)
        try:
            yield
        finally:
            for process in self.processes:
                process.send_signal(signal.SIGCONT)

    def control(self, *arguments):
        command = [require("pactl"), *arguments]
        environment = {**self.environment, "LC_ALL": "C.UTF-8"}
        return subprocess.check_output(command, env=environment, encoding="utf-8", timeout=20)

    def playing_on(self):
        """The name of the sink that each stream plays on."""

        def rows(kind):
            return [row.split("\t")[:2] for row in self.control("list", "short", kind).splitlines()]

        names = dict(rows("sinks"))
        return [names.get(sink) for _, sink in rows("sink-inputs")]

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
            f"module-null-sink sink_name={name} "
            f"sink_properties=device.description={sink.description or name} "
            f"format=float32le rate={sink.rate} channels={sink.channels} "
            f"channel_map={sink.channel_map} norewinds=1"
        ).split()


class PipeWire(Pulse):
    """The same, from PipeWire's server for PulseAudio's clients. It mixes at 48 kHz."""

    def _launch(self):
        settings = self.folder / ".config/wireplumber"
        for part, features in WIREPLUMBER_OFF.items():
            lines = [f"{feature} = false\n" for feature in features]
            (settings / f"{part}.lua.d").mkdir(parents=True, exist_ok=True)
            (settings / f"{part}.lua.d/60-private.lua").write_text("".join(lines))
        (core := self.folder / "pipewire-0").unlink(missing_ok=True)
        self._spawn("pipewire")
        wait_until(core.exists)
        self._spawn("wireplumber")
        self._spawn("pipewire-pulse")
        wait_until(self._socket.exists)
        wait_until(lambda: "auto_null" in self.control("get-default-sink"))
        for name in self.sinks:
            self.plug_in(name)
        wait_until(lambda: "auto_null" not in self.control("list", "short", "sinks"))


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


@pytest.fixture(params=[Pulse, PipeWire], ids=["pulseaudio", "pipewire"])
def server(request, no_card):
    """Each kind of server in turn, yet to be started."""
    made = request.param(no_card.folder)
    yield made
    made.kill()
