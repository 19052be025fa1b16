"""What a file's headers say that its library does not, or gets wrong."""

import re
import warnings
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass

from ssaudio.errors import AudioWarning
from ssaudio.media.file import FileBytes
from ssaudio.media.libraries import sndfile_library
from ssaudio.native import Struct

_PLACE = re.compile(rb"\s*(?:(\d{1,15})|(?:(\d\d?):)?(\d\d?):(\d\d?(?:\.\d+)?))\s*")


@dataclass(slots=True)
class Encoding:
    """Tells a decoder how to read one file. The library is shown `header`, and then `body`."""

    body: range
    header: bytes = b""
    library: Callable[[], Struct] = sndfile_library
    frames: int | None = None  # by default as the library says; 0 if only reading will tell
    padding: int = 0  # frames before the sound
    speakers: Callable[[int], str] | None = None  # for a number of channels
    tags: Mapping[bytes, bytes] | None = None  # by names in capitals
    effort: int = 1  # how slow it is to decode, against uncompressed samples

    overstates_size: bool = False
    preroll: int = 0  # the frames that the library takes to settle after a seek
    near: float = 0  # it goes astray in a seek of fewer seconds than this
    unseekable_tail: int = 0  # and in one to so many frames at the end

    signature: bytes = b""  # which is in the body only if another file has been joined on
    margin: int = 0  # the bytes at each end of the body that are known to be free of that

    cues: Sequence[tuple[int, str]] = ()  # each a frame and its label

    def loop_points(self, sample_rate: int, frames: int | None) -> tuple[float, float] | None:
        """Returns the loop that its tags give, in seconds. An end of 0 is the end of the sound."""
        places = {}
        for name, value in (self.tags or {}).items():
            if name.startswith(b"LOOP") and (found := _PLACE.fullmatch(value)):
                frame, hours, minutes, seconds = (float(part or 0) for part in found.groups())
                frame += round((3600 * hours + 60 * minutes + seconds) * sample_rate)
                places[name[4:].lstrip(b"_-")] = frame
        start = places.get(b"START", 0)
        end = start + places[b"LENGTH"] if places.get(b"LENGTH") else places.get(b"END", 0)
        end = min(end or frames, frames) if frames else end
        if not (b"START" in places or end != (frames or 0)) or 0 < end <= start:
            return None
        return start / sample_rate, end / sample_rate


def warn_of_cut(file: FileBytes, present: int, claimed: int) -> None:
    message = f"{file.name} holds {present:,} of the {claimed:,} bytes of sound that it claims"
    warnings.warn(f"{message}; what is there plays", AudioWarning, stacklevel=2)
