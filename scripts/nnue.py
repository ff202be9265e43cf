"""The evaluation network in floating point, with its gradient. A sample has few features, so the loops are compiled."""

from concurrent.futures import ThreadPoolExecutor
from typing import Any, NamedTuple

import numba
import numpy as np
from numpy.typing import NDArray

FEATURES, HIDDEN, BUCKETS = 768, 128, 8
# The king buckets by square, as in `crates/search/src/nnue/features.rs`, and the feature of the own king on a1.
ZONE_OF = np.array([0, 0, 1, 1, 1, 1, 0, 0] + [2] * 8 + [3] * 48)
ZONES, OWN_KING = 4, 5 * 64
SCALE = 270
# The largest weight whose integer, times a clipped sum, still fits 16 bits.
LARGEST_WEIGHT = 1.98
WEIGHT_DECAY = 0.05

# A sample, as `src/training/sample.rs` writes it: the features of two views, and then these columns.
MOST_MEN = 32
MEN, BUCKET, SCORE, RESULT, GAP, ROW_LENGTH = range(2 * MOST_MEN, 2 * MOST_MEN + 6)

# Each thread has a whole gradient to clear and to add, so many would gain little.
THREADS = 2
POOL = ThreadPoolExecutor(THREADS)

Floats = NDArray[np.float32]
Samples = NDArray[np.int16]


class Network(NamedTuple):
    feature_weights: Floats  # by zone, feature and hidden unit
    hidden_bias: Floats
    output_weights: Floats  # by bucket, view and hidden unit
    output_bias: Floats

    @staticmethod
    def initial(rng: np.random.Generator) -> "Network":
        # The buckets start alike, as most of what they must learn is the same.
        output = np.tile(rng.normal(0, 0.1, HIDDEN), (BUCKETS, 2, 1)) * [[1], [-1]]
        features = np.tile(rng.normal(0, 0.02, (FEATURES, HIDDEN)), (ZONES, 1, 1))
        parts = features, np.full(HIDDEN, 0.3), output, np.zeros(BUCKETS)
        return Network(*(part.astype(np.float32) for part in parts))

    def widened(self, rng: np.random.Generator) -> "Network":
        """With `HIDDEN` units, so that a wider network can be tried. The new units start with next to no say."""
        wide, units = Network.initial(rng), len(self.hidden_bias)
        wide.output_weights[:] *= 0.1
        for part, known in zip(wide[:-1], self[:-1], strict=True):
            part[..., :units] = known
        return wide._replace(output_bias=self.output_bias)


@numba.njit(inline="always")
def zone_of(samples: Samples, row: int, view: int) -> int:
    column = view * MOST_MEN
    while samples[row, column] // 64 != OWN_KING // 64:
        column += 1
    return int(ZONE_OF[samples[row, column] - OWN_KING])


@numba.njit(inline="always")
def forward(network: Any, samples: Any, row: int, hidden: Any, sums: Any) -> Any:
    """A sample's expected points. It leaves each view's clipped sums in `hidden`, and needs `sums` as room."""
    features, hidden_bias, outputs, output_bias = network
    zero, one, bucket = np.float32(0), np.float32(1), np.uintp(samples[row, BUCKET])
    value = output_bias[bucket]
    for view in range(2):
        zone = np.uintp(zone_of(samples, row, view))
        for unit in range(HIDDEN):
            sums[unit] = hidden_bias[unit]
        for man in range(samples[row, MEN]):
            feature = np.uintp(samples[row, view * MOST_MEN + man])
            for unit in range(HIDDEN):
                sums[unit] += features[zone, feature, unit]
        for unit in range(HIDDEN):
            hidden[view, unit] = clipped = min(max(sums[unit], zero), one)
            value += clipped * clipped * outputs[bucket, view, unit]
    return one / (one + np.exp(-value))


@numba.njit(fastmath=True, nogil=True)
def run(network: Any, samples: Any) -> Floats:
    points = np.empty(len(samples), np.float32)
    hidden, sums = np.empty((2, HIDDEN), np.float32), np.empty(HIDDEN, np.float32)
    for row in range(len(samples)):
        points[row] = forward(network, samples, row, hidden, sums)
    return points


@numba.njit(fastmath=True, nogil=True)
def accumulate(network: Any, samples: Any, due: Any, slopes: Any) -> float:
    """Adds each sample's gradient to `slopes`, and returns the sum of the squared errors."""
    outputs = network[2]
    zero, one, two, total = np.float32(0), np.float32(1), np.float32(2), 0.0
    hidden, back = np.empty((2, HIDDEN), np.float32), np.empty(HIDDEN, np.float32)
    for row in range(len(samples)):
        men, bucket = samples[row, MEN], np.uintp(samples[row, BUCKET])
        points = forward(network, samples, row, hidden, back)
        total += (points - due[row]) * (points - due[row])
        slope = two * (points - due[row]) * points * (one - points)
        slopes[3][bucket] += slope
        for view in range(2):
            zone = np.uintp(zone_of(samples, row, view))
            for unit in range(HIDDEN):
                clipped = hidden[view, unit]
                slopes[2][bucket, view, unit] += slope * clipped * clipped
                back[unit] = two * slope * outputs[bucket, view, unit] * (clipped if clipped < one else zero)
            for unit in range(HIDDEN):
                slopes[1][unit] += back[unit]
            for man in range(men):
                feature = np.uintp(samples[row, view * MOST_MEN + man])
                for unit in range(HIDDEN):
                    slopes[0][zone, feature, unit] += back[unit]
    return total


@numba.njit(fastmath=True, error_model="numpy")
def adam_step(weights: Floats, slopes: Floats, means: Floats, squares: Floats, rate: float, step: int) -> None:
    single = np.float32
    unbiasing, pace, largest = single(1 / (1 - np.exp(np.log(0.999) * step))), single(rate), single(LARGEST_WEIGHT)
    for i in range(len(weights)):
        # The tiny term keeps the means of rare features from becoming subnormal numbers, which are slow.
        slope = slopes[i] + single(1e-15)
        means[i] += single(0.1) * (slope - means[i])
        squares[i] += single(0.001) * (slope * slope - squares[i])
        change = means[i] / (np.sqrt(squares[i] * unbiasing) + single(1e-8)) + single(WEIGHT_DECAY) * weights[i]
        weights[i] = min(max(weights[i] - pace * change, -largest), largest)


@numba.njit(fastmath=True)
def share(features: Floats, change: Floats, pull: float) -> None:
    """Moves every zone by `change`, which is used up, and by the share `pull` of the way to the zones' mean."""
    for feature in range(FEATURES):
        for unit in range(HIDDEN):
            mean = np.float32(0)
            for zone in range(ZONES):
                mean += features[zone, feature, unit] / np.float32(ZONES)
            for zone in range(ZONES):
                own = features[zone, feature, unit]
                features[zone, feature, unit] = own + change[feature, unit] + np.float32(pull) * (mean - own)
            change[feature, unit] = 0


def expected_points(network: Network, samples: Samples) -> Floats:
    return np.concatenate(list(POOL.map(lambda part: run(tuple(network), part), np.array_split(samples, THREADS))))


def gradients(network: Network, samples: Samples, due: Floats, rows: NDArray[np.intp]) -> tuple[float, list[Floats]]:
    """The mean squared error of the expected points in these rows, and its gradient."""

    def of_part(part: NDArray[np.intp]) -> tuple[float, tuple[Floats, ...]]:
        slopes = tuple(np.zeros_like(weights) for weights in network)
        return accumulate(tuple(network), samples.take(part, axis=0), due[part], slopes), slopes

    (total, slopes), *others = POOL.map(of_part, np.array_split(rows, THREADS))
    for error, more in others:
        total += error
        for slope, addend in zip(slopes, more, strict=True):
            slope += addend
    for slope in slopes:
        slope /= np.float32(len(rows))
    return total / len(rows), list(slopes)


def loss(network: Network, samples: Samples, due: Floats) -> float:
    return float(np.mean((expected_points(network, samples) - due) ** 2))
