"""The game thread's time for the first play of a file, and for a change of track."""

import statistics
import subprocess
import tempfile
import threading
import time
from collections.abc import Callable, Iterator
from pathlib import Path

import ssaudio

KINDS = ["wav", "flac", "ogg", "mp3", "opus"]
LENGTHS = {"1 s": 1, "10 s": 10, "1 h": 3600}
_TRIES = 9
_PIECE_SECONDS = 20


def _ffmpeg(*arguments: object) -> None:
    subprocess.run(["ffmpeg", "-v", "error", "-y", *map(str, arguments)], check=True)


def _make(folder: Path, kind: str, seconds: int) -> Path:
    """Writes stereo noise. A long file repeats one piece, as encoding an hour takes a minute."""
    path, piece = folder / f"{seconds}.{kind}", folder / f"piece.{kind}"
    noise = f"anoisesrc=c=pink:a=0.2:r=48000:d={min(seconds, _PIECE_SECONDS)}"
    _ffmpeg("-f", "lavfi", "-i", noise, "-ac", 2, piece)
    if seconds <= _PIECE_SECONDS:
        return piece.rename(path)
    codec = ["-compression_level", 0] if kind == "flac" else ["-c", "copy"]  # it numbers its blocks
    _ffmpeg("-stream_loop", seconds // _PIECE_SECONDS - 1, "-i", piece, *codec, path)
    return path


def _seconds(engine: ssaudio.Engine, play: Callable[[], ssaudio.Voice]) -> float:
    """Returns the median time of a play, with the file new to the engine each time."""
    times = []
    for _ in range(_TRIES):
        engine.sounds.forget()
        time.sleep(0.002)
        began = time.perf_counter()
        voice = play()
        times.append(time.perf_counter() - began)
        voice.stop()
    return statistics.median(times)


def _change_of_track(engine: ssaudio.Engine, path: Path) -> float:
    done = threading.Event()

    def load_a_level() -> None:
        while not done.is_set():
            sum(i * i for i in range(200))

    thread = threading.Thread(target=load_a_level)
    thread.start()
    try:
        return _seconds(engine, lambda: engine.music.play(path, fade=1))
    finally:
        done.set()
        thread.join()


def slowest() -> Iterator[tuple[str, float]]:
    """Yields each piece of work, with the format that is slowest at it, and its seconds."""
    times: dict[str, dict[str, float]] = {}
    for kind in KINDS:
        with tempfile.TemporaryDirectory() as folder, ssaudio.Engine() as engine:
            for length, seconds in LENGTHS.items():
                path = _make(Path(folder), kind, seconds)
                work = times.setdefault(f"The first play of a {length} file", {})
                work[kind] = _seconds(engine, lambda path=path: engine.play(path))
            work = times.setdefault("A change of track beside a busy thread", {})
            work[kind] = _change_of_track(engine, path)
    for work, by_kind in times.items():
        kind = max(by_kind, key=by_kind.get)
        yield f"{work}, in the slowest of five formats (.{kind})", by_kind[kind]
