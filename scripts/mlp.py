"""A multilayer perceptron in JAX, as it is trained and as it is stored."""

from dataclasses import dataclass
from itertools import pairwise
from typing import Any, Literal

import jax
import jax.numpy as jnp
import numpy as np

from arrays import Data, Floats, Rows

Kind = Literal["sigmoid", "softmax", "policy"]
Layers = list[tuple[jax.Array, jax.Array]]


@dataclass(frozen=True)
class Recipe:
    kind: Kind
    hidden: tuple[int, ...]
    steps: int
    weight_decay: float
    learning_rate: float = 1e-2
    dropout: float = 0.0  # after the first two layers
    hints: bool = False  # also learn each move's worth, in outputs that are then thrown away
    two_views: bool = False  # average over the position and its transposition, with shared weights
    encoding: str = "folded"
    bits: int = 8  # of each stored weight


@dataclass(frozen=True)
class Model:
    recipe: Recipe
    layers: Layers  # rounded to what the file will hold

    def outputs(self, data: Data, rows: Rows) -> Floats:
        """Probabilities, or a move network's logits."""
        swap = data.transposed_slots if self.recipe.kind == "policy" else np.arange(2)
        raw = viewed(
            self.recipe, self.layers, data.features[self.recipe.encoding][rows], data.transposed_features, swap
        )
        if self.recipe.kind == "policy":
            return np.asarray(raw)
        return np.asarray(jax.nn.sigmoid(raw) if self.recipe.kind == "sigmoid" else jax.nn.softmax(raw))


def initial(widths: tuple[int, ...], rng: np.random.Generator) -> Layers:
    return [
        (jnp.asarray(rng.normal(0, fan_in**-0.5, (fan_in, fan_out)), jnp.float32), jnp.zeros(fan_out))
        for fan_in, fan_out in pairwise(widths)
    ]


def centre(recipe: Recipe) -> float:
    """What is taken off every feature. Half of the thermometer features are set, but few one-hot ones."""
    return 0.5 if recipe.encoding == "folded" else 0.0


def logits(recipe: Recipe, layers: Layers, features: Any, masks: Any = ()) -> jax.Array:
    values = jnp.asarray(features, jnp.float32) - centre(recipe)
    for depth, (weights, bias) in enumerate(layers[:-1]):
        values = jax.nn.silu(values @ weights + bias)
        if depth < len(masks):
            values = values * masks[depth][:, : values.shape[1]]
    return values @ layers[-1][0] + layers[-1][1]


def viewed(recipe: Recipe, layers: Layers, features: Any, swap_in: Rows, swap_out: Rows, masks: Any = ()) -> jax.Array:
    plain = logits(recipe, layers, features, masks)
    if not recipe.two_views:
        return plain
    return (plain + logits(recipe, layers, features[:, swap_in], masks[::-1])[:, swap_out]) / 2


def quantize(weights: jax.Array, bits: int) -> tuple[jax.Array, jax.Array]:
    """Whole numbers that fit the bits, and a half-precision scale for each column."""
    most = 2 ** (bits - 1) - 1
    scale = half(jnp.maximum(jnp.abs(weights).max(axis=0), 1e-2) / most)
    return jnp.clip(jnp.round(weights / scale), -most, most), scale


def half(values: jax.Array) -> jax.Array:
    return jnp.asarray(jax.lax.reduce_precision(values, exponent_bits=5, mantissa_bits=10))


def rounded(layers: Layers, bits: int) -> Layers:
    """The values that the file will hold. Gradients pass straight through the rounding."""

    def through(exact: jax.Array, stored: jax.Array) -> jax.Array:
        return jnp.asarray(jax.lax.stop_gradient(stored) + (exact - jax.lax.stop_gradient(exact)))

    return [(through(w, jnp.multiply(*quantize(w, bits))), through(bias, half(bias))) for w, bias in layers]


def policy_loss(raw: jax.Array, legal: jax.Array, optimal: jax.Array) -> jax.Array:
    """Minus the log of the optimal moves' total probability."""
    every, best = (jax.nn.logsumexp(jnp.where(mask, raw, -1e9), axis=1) for mask in (legal, optimal))
    return every - best
