"""Seeded simulations of patches of a chest film, half with a faint nodule, and an algorithm to read them."""

from dataclasses import dataclass
from functools import cache
from io import BytesIO

import numpy as np
from PIL import Image
from scipy import ndimage

from rocnb.stats.estimate import Floats

SIDE, FILMS = 224, 40  # pixels, which stand for about 7 cm of lung; and films in a session
MARGIN = 32  # no nodule lies nearer to an edge
# CONTRAST gives the model observer an AUC near 0.8 in the long run, and SEED does on the session's own films.
CONTRAST, SEED = 0.122, 11
EDITION = 1  # raise it if the films change, so that reads of the old ones are not marked against the new
PROMPT_FROM = 0.026  # the observer's score from which it prompts

_Y, _X = np.mgrid[:SIDE, :SIDE].astype(float)


@dataclass(frozen=True)
class Film:
    jpeg: bytes
    nodule: tuple[int, int] | None  # across and down, in pixels
    score: float  # the model observer's suspicion
    suspect: tuple[int, int]  # where it is greatest

    @property
    def prompt(self) -> tuple[int, int] | None:
        return self.suspect if self.score >= PROMPT_FROM else None


@cache
def session() -> tuple[Film, ...]:
    """The films that every learner reads, in the same order."""
    rng = np.random.default_rng(SEED)
    return tuple(film(rng, CONTRAST * ill) for ill in rng.permutation(FILMS) < FILMS // 2)


@cache
def examples() -> tuple[Film, ...]:
    """An obvious nodule and a typical one, to show what to look for."""
    rng = np.random.default_rng(1004)
    return film(rng, 2 * CONTRAST), film(rng, 1.1 * CONTRAST)


def film(rng: np.random.Generator, contrast: float) -> Film:
    """One patch, with a nodule of about this contrast unless that is 0. Black is 0 and white is 1."""
    lung = 0.21 + 0.15 * (1 - _X / SIDE) ** 2 + _ribs(rng) + _vessels(rng) + _texture(rng)
    lung = lung[:, :: rng.choice([-1, 1])]  # the left lung, or the right
    x, y = rng.integers(MARGIN, SIDE - MARGIN, 2).tolist()
    depth = np.clip(1 - ((_X - x) ** 2 + (_Y - y) ** 2) / rng.uniform(13, 18) ** 2, 0, 1) ** 1.6
    lung = lung + contrast * rng.uniform(0.65, 1.35) * depth + rng.normal(0, 0.009, lung.shape)
    Image.fromarray((255 * lung.clip(0, 1)).astype(np.uint8)).save(file := BytesIO(), "JPEG", quality=85)
    return Film(file.getvalue(), (x, y) if contrast else None, *observe(file.getvalue()))


def observe(jpeg: bytes) -> tuple[float, tuple[int, int]]:
    """The model observer: it scans the pixels that the learner sees for the brightest round spot.

    A spot is round if brightness falls away in every direction, so the score is the lesser of the two
    curvatures at a nodule's scale. A rib curves one way only, but fools it where it crosses something.
    """
    pixels, scale = np.asarray(Image.open(BytesIO(jpeg))) / 255, 7.0
    yy, xy, xx = (ndimage.gaussian_filter(pixels, scale, order=order) for order in ((2, 0), (1, 1), (0, 2)))
    roundness = -(scale**2) * ((xx + yy) / 2 + np.hypot((xx - yy) / 2, xy))
    inner = roundness[MARGIN:-MARGIN, MARGIN:-MARGIN]
    y, x = np.unravel_index(inner.argmax(), inner.shape)
    return float(inner.max()), (int(x) + MARGIN, int(y) + MARGIN)


def _ribs(rng: np.random.Generator) -> Floats:
    """Posterior ribs arch away from the spine, with dense edges. Fainter anterior ribs cross them."""

    def bands(slope: float, arch: float, gap: float, width: float, soft: float) -> Floats:
        down = _Y - slope * _X - arch * (_X - rng.uniform(0, 90)) ** 2 + _smooth(rng, 40, 1.5)
        off = np.abs((down + rng.uniform(0, gap)) % gap - gap / 2)
        bone = 1 / (1 + np.exp((off - width / 2) / soft))
        return bone * (0.75 + 0.45 * (off / (width / 2)) ** 4).clip(max=1.4)

    behind = bands(rng.uniform(0, 0.2), rng.uniform(0.001, 0.002), rng.uniform(78, 92), 36, 1.3)
    in_front = bands(-rng.uniform(0.4, 0.7), -0.0008, rng.uniform(100, 120), 42, 3)
    return 0.15 * behind * (1 + _smooth(rng, 30, 0.12)) + 0.055 * in_front


def _vessels(rng: np.random.Generator) -> Floats:
    """Trees that branch and taper as they leave the hilum, which lies beyond the left edge."""
    widths = (0.9, 1.4, 2.1, 3.0)
    layers = np.zeros((len(widths), SIDE, SIDE))
    hilum = rng.uniform(-60, SIDE + 60)
    starts = rng.uniform(-20, SIDE + 20, 7)
    growing = [(-10.0, y, float(np.arctan2(y - hilum, 170)), int(rng.integers(2, 4))) for y in starts]
    while growing:
        x, y, angle, order = growing.pop()
        angles = angle + rng.normal(0, 0.035, rng.integers(40, 90)).cumsum()
        xs, ys = x + np.cos(angles).cumsum(), y + np.sin(angles).cumsum()
        seen = (np.minimum(xs, ys) >= 0) & (np.maximum(xs, ys) < SIDE)
        np.add.at(layers[order], (ys[seen].astype(int), xs[seen].astype(int)), rng.uniform(0.6, 1.2))
        if order:
            growing += [(xs[-1], ys[-1], angles[-1] + s * rng.uniform(0.15, 0.6), order - 1) for s in (-1, 1)]
    blurred = [w**1.6 * ndimage.gaussian_filter(layer, w) for w, layer in zip(widths, layers, strict=True)]
    return 0.095 * np.sum(blurred, axis=0)


def _texture(rng: np.random.Generator) -> Floats:
    return _smooth(rng, 1.6, 0.008) + _smooth(rng, 5, 0.02) + _smooth(rng, 9, 0.012) + _smooth(rng, 30, 0.02)


def _smooth(rng: np.random.Generator, scale: float, size: float) -> Floats:
    """Noise with features about `scale` pixels across, and a standard deviation of `size`."""
    spectrum = ndimage.fourier_gaussian(np.fft.rfft2(rng.normal(size=(SIDE, SIDE))), scale, n=SIDE)
    noise = np.fft.irfft2(spectrum)
    return size * (noise - noise.mean()) / noise.std()
