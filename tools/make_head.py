"""Writes the core's built-in head, from the SOFA file in Debian's libmysofa1."""

import textwrap
from pathlib import Path

import numpy as np
from numpy.typing import ArrayLike

from ssaudio.media.head import Head, load_head

KEMAR = Path("/usr/share/libmysofa/MIT_KEMAR_normal_pinna.sofa")
TABLE = Path(__file__).parents[1] / "ssaudio/native/dsp/kemar_table.inc"

# How many steps of an int16 make a length of 1, a tap of 1 and a second.
DIRECTION_STEPS, TAP_STEPS, DELAY_STEPS = 32_000, 8192, 10_000_000

PREAMBLE = """\
/* Made by tools/make_head.py. Do not edit.
 *
 * From the measurements of a KEMAR head by Bill Gardner and Keith Martin, MIT Media Lab, 1994.
 * Copyright 1994 by the MIT Media Laboratory. They are free to use, provided that the authors are
 * cited in any research or commercial application. */
"""


def c_array(name: str, values: ArrayLike) -> str:
    whole = np.rint(values).astype(int).ravel()
    if abs(whole).max() > np.iinfo(np.int16).max:
        raise ValueError(f"{name} does not fit in 16 bits")
    lines = textwrap.fill(" ".join(map("{},".format, whole)), 1200).replace(" ", "")
    kind = "int16_t" if whole.min() < 0 else "uint16_t"
    return f"static const {kind} {name}[{len(whole)}] = {{\n{lines}\n}};\n"


def table(head: Head) -> str:
    """Returns the C source of a symmetric head, which needs only its left ear."""
    directions = head.directions.astype(float)
    mirrors = ((directions * [-1, 1, 1]) @ directions.T).argmax(axis=1)
    if abs(head.responses[mirrors, 0] - head.responses[:, 1]).max() > 1 / TAP_STEPS:
        raise ValueError("the head is not symmetric")
    constants = {
        "DIRECTION_COUNT": len(directions),
        "TRIANGLE_COUNT": len(head.triangles),
        "TAPS": head.responses.shape[-1],
        "TAP_RATE": head.sample_rate,
        "TAP_STEPS": TAP_STEPS,
        "DELAY_STEPS": DELAY_STEPS,
    }
    members = "".join(f"    {name} = {value},\n" for name, value in constants.items())
    parts = [
        PREAMBLE,
        f"enum {{\n{members}}};\n",
        c_array("DIRECTIONS", directions * DIRECTION_STEPS),
        c_array("MIRRORS", mirrors),
        c_array("DELAYS", head.delays.astype(float) * DELAY_STEPS),
        c_array("TRIANGLES", head.triangles),
        c_array("LEFT_EARS", head.responses[:, 0] * TAP_STEPS),
    ]
    return "\n".join(parts)


if __name__ == "__main__":
    TABLE.write_text(table(load_head(KEMAR)), newline="\n")
