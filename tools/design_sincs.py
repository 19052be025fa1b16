"""Derives the shapes of ssaudio/native/dsp/resampler.c and the half-band filter of
kernels/decimate.h, and prints what they achieve. Frequencies are shares of the output's rate."""

import numpy as np
from scipy.optimize import linprog
from scipy.signal import remez

STOP = 2 / 3  # from here up, it would fold below a third


def responses(length, terms, frequencies):
    """By frequency, that of each cos(pi k x) - cos(pi k), for x from -1 to 1 over `length`."""
    k, cycles = np.arange(1, terms + 1), length * np.asarray(frequencies)[:, np.newaxis]
    return (np.sinc(cycles - k) + np.sinc(cycles + k)) / 2 - (-1.0) ** k * np.sinc(cycles)


def design(name, length, terms, edge, stop_db):
    """Finds the least ripple up to `edge`. Images add up, so the further ones are held lower."""
    stopped = np.linspace(STOP, 4, 3000)
    limit = stop_db - np.clip(15 * (stopped - STOP), 0, 5) - 20 * np.log10(np.maximum(stopped, 1))
    passes = responses(length, terms, np.linspace(0, edge, 200))
    stops = responses(length, terms, stopped) / 10 ** (limit[:, np.newaxis] / 20)
    ones, nothing = np.ones(len(passes)), np.zeros(len(stops))
    rows = [np.c_[sign * passes, -ones] for sign in (1, -1)]
    rows += [np.c_[sign * stops, nothing] for sign in (1, -1)]
    bounds = np.r_[ones, -ones, nothing + 1, nothing + 1]
    cost, unity = np.r_[np.zeros(terms), 1], [np.r_[passes[0], 0]]
    *weights, ripple = linprog(cost, np.vstack(rows), bounds, unity, [1], bounds=(None, None)).x
    print(name, ", ".join(f"{x:.8f}" for x in weights))
    gains = 20 * np.log10(abs(responses(length, terms, [0.3125, 0.375, 0.5]) @ weights))
    print(f"  within {8.686 * ripple:.3f} dB to {edge}; at 0.3125, 0.375 and 0.5: {gains.round(2)}")


def main():
    design("SHORT", 8, 6, 0.272, -63)
    design("LONG", 9.5, 7, 0.32, -63)
    design("FINE", 28.25, 19, 0.495, -100)
    odd = remez(12, [0, 1 / 3], [1], fs=1, grid_density=64)
    print("HALF_BAND", ", ".join(f"{x:.8f}f" for x in odd[6:] / odd.sum() / 2))


if __name__ == "__main__":
    main()
