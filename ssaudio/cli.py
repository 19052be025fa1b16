"""The `ssaudio` command. A subcommand is a function here, and a few lines in `_parser`."""

import argparse
import shlex
import sys
import time
import warnings
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

import ssaudio
from ssaudio import synth
from ssaudio.bank import check as check_bank
from ssaudio.bank.audition import audition
from ssaudio.hosts import build
from ssaudio.hosts.bundle import write_bundle
from ssaudio.media.decoder import Samples
from ssaudio.wav import write_wav_blocks

_BLOCK_SECONDS = 0.05
_TAIL_SECONDS = 0.6  # The room rings on after the last sample.
_INTERRUPTED = 130
_MIXES = {"default": ssaudio.Mix.default, "flat": ssaudio.Mix.flat}


def play(
    file: str | None,
    bank: Path | None,
    settings: list[str],
    mix: str,
    warp: bool,
    out: Path | None,
    device: str | None,
    inspect: bool,
) -> None:
    """Play a file, a bank's sound or generated music, through the game's mix."""
    if settings and not bank:
        raise ValueError("--set needs --bank")
    if file and not bank and out and out.exists() and out.samefile(file):
        raise ValueError(f"--out would overwrite {file}")
    is_live = out is None and (device is not None or bool(ssaudio.devices()))
    chosen = _MIXES[mix]()
    with (
        ssaudio.start(device=device, mix=chosen)
        if is_live
        else ssaudio.Engine(mix=chosen) as engine
    ):
        if mix == "default":
            engine.music_cutoff = ssaudio.GAMEPLAY_CUTOFF
        engine.warp = float(warp)
        inspector = engine.inspect() if inspect else None
        if bank:
            voice = audition(engine, bank, file, settings, out)
        else:
            voice = engine.music.play(file or synth.music(), loop=False)
        if out:
            write_wav_blocks(out, _render(engine, voice), engine.sample_rate)
            print(f"Wrote {out} ({engine.time:.1f} s)")
            if inspector:
                inspector.save(page := out.with_suffix(".inspector.html"))
                print(f"Wrote {page}")
        elif is_live:
            print(f"Playing {file or 'generated music'}. Ctrl-C stops it.", flush=True)
            while voice.playing:
                time.sleep(_BLOCK_SECONDS)
            time.sleep(_TAIL_SECONDS)
            if inspector:
                engine.suspend()  # or the minute would fill with silence
                print("It has ended. The inspector stays open until Ctrl-C.", flush=True)
                while True:
                    time.sleep(1)
        else:
            _report("there is no sound device to play on; --out FILE.wav writes a file instead")


def devices() -> None:
    """List the sound devices."""
    found = ssaudio.devices()
    for device in found:
        default = " (default)" if device.is_default else ""
        print(f"{device.name}: {device.sample_rate} Hz, {device.channels} channels{default}")
    if not found:
        print("There is no sound device.")


def check(bank: Path) -> None:
    """List every mistake in a sound bank."""
    if mistakes := check_bank(bank):
        print(*mistakes, sep="\n")
        raise ValueError(f"{len(mistakes)} mistake{'s' * (len(mistakes) > 1)} in {bank}")
    print(f"{bank} has no mistakes.")


def config(cflags: bool, libs: bool, libdir: bool) -> None:
    """Print what a C compiler needs to use this installation's libssaudio."""
    flags = (build.cflags() if cflags else []) + (build.libs() if libs else [])
    if bool(flags) == libdir:
        raise ValueError("config takes --cflags, --libs or both, or else --libdir")
    print(build.FOLDER if libdir else shlex.join(flags))


def world(out: Path, bundle: Path | None) -> None:
    """Write libssaudio_world, the ECS for hosts in other languages, and print its path."""
    for note in write_bundle(bundle) if bundle else ():
        _report(note)
    print(bundle.resolve() / build.WORLD if bundle else build.world_library(out))


def main(arguments: Sequence[str] | None = None) -> int:
    options = vars(_parser().parse_args(arguments))
    faults = []  # A game would carry on, but here a track that breaks off is a failure.

    def warn(message: object, *_: object, **__: object) -> None:
        """Reports it now, as a loop or the inspector ends only with Ctrl-C."""
        faults.append(message)
        _report(message)

    try:
        with warnings.catch_warnings(action="always", category=ssaudio.AudioWarning):
            warnings.showwarning = warn
            options.pop("run")(**options)
    except OSError as error:
        _report(f"{error.filename}: {error.strerror}" if error.filename else error)
        return 1
    except (ssaudio.AudioError, ValueError) as error:
        _report(error)
        return 1
    except KeyboardInterrupt:
        return _INTERRUPTED
    return 1 if faults else 0


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog="ssaudio", description="Game audio for Python.")
    commands = parser.add_subparsers(required=True, metavar="COMMAND")

    def add(run: Callable[..., None]) -> argparse.ArgumentParser:
        """Adds a subcommand named and described by `run`, which gets its arguments as keywords."""
        command = commands.add_parser(run.__name__, help=run.__doc__, description=run.__doc__)
        command.set_defaults(run=run)
        return command

    command = add(play)
    command.add_argument(
        "file",
        nargs="?",
        metavar="FILE",
        help="a file such as WAV, AIFF, FLAC, MP3, Vorbis or Opus, or a name in BANK",
    )
    command.add_argument("--bank", type=Path, help="a sound bank, which is reloaded as you save it")
    command.add_argument(
        "--set",
        action="append",
        default=[],
        dest="settings",
        metavar="NAME=VALUE",
        help="one of the bank's parameters or snapshots",
    )
    command.add_argument("--mix", choices=_MIXES, default="default", help="the one your game uses")
    command.add_argument("--warp", action="store_true", help="as heard inside a warp puddle")
    command.add_argument(
        "--inspect",
        action="store_true",
        help="serve a page that shows the mix; with --out, save it",
    )
    target = command.add_mutually_exclusive_group()
    target.add_argument("--out", type=Path, metavar="FILE.wav", help="write a file instead")
    target.add_argument("--device", metavar="NAME", help="a device's name, or part of it")

    add(devices)
    add(check).add_argument("bank", type=Path, metavar="BANK", help="a TOML file")

    command = add(config)
    command.add_argument("--cflags", action="store_true", help="the flags to compile")
    command.add_argument("--libs", action="store_true", help="the flags to link and run")
    command.add_argument("--libdir", action="store_true", help="the library's folder, for an FFI")

    target = add(world).add_mutually_exclusive_group()
    target.add_argument(
        "--out", type=Path, default=Path(), metavar="FOLDER", help="for this Python (default: here)"
    )
    target.add_argument(
        "--bundle", type=Path, metavar="FOLDER", help="for players, with a Python of its own"
    )
    return parser


def _render(engine: ssaudio.Engine, voice: ssaudio.Voice) -> Iterator[Samples]:
    while voice.playing:
        yield engine.render(round(_BLOCK_SECONDS * engine.sample_rate))
    yield engine.render(round(_TAIL_SECONDS * engine.sample_rate))


def _report(message: object) -> None:
    print(f"ssaudio: {message}", file=sys.stderr)
