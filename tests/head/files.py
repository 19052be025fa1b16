"""SOFA files: the measured head, and made-up ones whose every response is known."""

from pathlib import Path

import numpy as np
from netCDF4 import Dataset

from tests.programs import lack

KEMAR = Path("/usr/share/libmysofa/MIT_KEMAR_normal_pinna.sofa")
WIDTH = 600e-6  # the made-up head's time between the ears, from the side


def kemar():
    if not KEMAR.exists():
        lack("libmysofa1")
    return KEMAR


def towards(angles):
    """Directions in the engine's axes, from SOFA's degrees to the left and degrees up."""
    left, up = np.radians(np.asarray(angles, float).T[:2])
    return np.stack([-np.sin(left) * np.cos(up), np.sin(up), -np.cos(left) * np.cos(up)], axis=-1)


def rings(elevations=range(-75, 76, 15), step=15, distance=1.5):
    return np.array([(left, up, distance) for up in elevations for left in range(0, 360, step)])


def made_up(angles, rate=48_000, width=WIDTH):
    """The nearer ear is earlier and louder, and an echo tells ahead from behind and from above."""
    x, y, z = towards(angles).T[:, :, None, None]
    ear = np.array([[-1], [1]])
    time = np.arange(round(0.006 * rate)) / rate - 0.003 + ear * x * width / 2

    def pulse(at):
        return np.sinc(rate * (time - at)) * np.exp(-(((time - at) / 0.0007) ** 2))

    return 2 ** (ear * x) * (pulse(0) + (0.3 + 0.2 * z) * pulse(200e-6 + 50e-6 * y))


def write(path, angles=None, rate=48_000, attributes=None, **changes):
    """Writes the made-up head. A change of None leaves a variable out."""
    angles = rings() if angles is None else angles
    variables = {
        "Data_IR": made_up(angles, rate),
        "Data_SamplingRate": [rate],
        "Data_Delay": [[0, 0]],
        "SourcePosition": angles,
        "ListenerPosition": [[0, 0, 0]],
        "ListenerView": [[1, 0, 0]],
        "ListenerUp": [[0, 0, 1]],
        "ReceiverPosition": [[[0], [0.09], [0]], [[0], [-0.09], [0]]],
    } | changes
    described = {"SourcePosition": {"Type": "spherical", "Units": "degree, degree, metre"}}
    with Dataset(path, "w") as file:
        file.SOFAConventions = "SimpleFreeFieldHRIR"
        for name, values in variables.items():
            if values is not None:
                variable = declare(file, name.replace("_", "."), np.shape(values))
                variable[...] = values
                variable.setncatts((described | (attributes or {})).get(name, {}))
    return path


def declare(file, name, shape):
    sizes = [file.createDimension(f"{name}{axis}", size) for axis, size in enumerate(shape)]
    return file.createVariable(name, "f8", sizes)
