"""Derives the constants of ssaudio/native/kernels/interpolate.h, and prints what they achieve."""

import numpy as np
from scipy.optimize import minimize

BAND_EDGE = 0.23  # of the sample rate
U = (np.arange(64) + 0.5) / 32 - 1  # from one sample to the next


def response(constants, frequencies):
    """The polynomial's output over the true value of a tone, by frequency and by U."""
    w = 2 * np.pi * frequencies[:, np.newaxis]
    inner_sum, inner_difference = 2 * np.cos(w / 2), 2j * np.sin(w / 2)
    second = 2 * np.cos(1.5 * w) - inner_sum
    third = 2j * np.sin(1.5 * w) - 3 * inner_difference
    even = inner_sum + second * np.polyval(constants[2::-1], U * U)
    odd = inner_difference + third * np.polyval(constants[:2:-1], U * U)
    return (even + U * odd) * np.exp(-0.5j * w * U)


def images(constants, frequencies):
    """What varies with U is heard as images; the mean is only a gain."""
    tones = response(constants, frequencies)
    return tones.std(axis=1) / abs(tones.mean(axis=1))


def main():
    band = np.linspace(0.005, BAND_EDGE, 46)
    constants = np.array([1 / 24, 1 / 8, 0, 1 / 8, 1 / 24])  # near a cubic B-spline
    for _ in range(6):
        constants = minimize(
            lambda c: np.log(np.sum(images(c, band) ** 16)),
            constants,
            method="Nelder-Mead",
            options={"xatol": 1e-9, "fatol": 1e-9, "maxiter": 5000},
        ).x

    frequencies = np.linspace(0, 0.4, 81)
    droop = response(constants, frequencies).mean(axis=1).real
    taps = np.cos(2 * np.pi * np.outer(frequencies, range(3))) * [1, 2, 2] * droop[:, np.newaxis]
    weights = np.where(frequencies <= BAND_EDGE, 1, 0.03)
    weights[0] = 1000
    emphasis = np.linalg.lstsq(taps * weights[:, np.newaxis], weights, rcond=None)[0]

    print("EMPHASIS", emphasis, "EVEN", constants[:3], "ODD", constants[3:], sep="\n")
    for at in range(5, 81, 5):
        gain, noise = taps[at] @ emphasis, images(constants, frequencies[at : at + 1])[0]
        print(f"{frequencies[at]:.3f}: {20 * np.log10([gain, noise]).round(4)} dB")


if __name__ == "__main__":
    main()
