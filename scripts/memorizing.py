"""Trains a small move network until it is optimal in every position."""

from typing import Any

import jax
import jax.numpy as jnp
import numpy as np
import optax

from arrays import Data
from mlp import Layers, Model, Recipe, initial, logits, policy_loss, rounded

BATCH = 256
STEPS_BETWEEN_REVIEWS = 100
MARGIN = 0.1  # by which the best optimal move's logit must beat every other move's


def margins(raw: Any, legal: Any, optimal: Any) -> jax.Array:
    return jnp.where(optimal, raw, -1e9).max(axis=1) - jnp.where(legal & ~optimal, raw, -1e9).max(axis=1)


def memorize(recipe: Recipe, data: Data, seed: int) -> Model:
    """Trains through the rounding, on batches that favour the positions nearest to going wrong.

    Returns the weights from the review that found the fewest positions short of the margin.
    """
    rows = data.distinct(np.arange(len(data.part)))
    schedule = optax.warmup_cosine_decay_schedule(0, recipe.learning_rate, recipe.steps // 50, recipe.steps)
    optimizer = optax.adamw(schedule, b2=0.99, weight_decay=recipe.weight_decay)

    @jax.jit
    def descend(layers: Layers, keys: jax.Array, features: jax.Array, legal: jax.Array, optimal: jax.Array) -> Any:
        def batch_loss(layers: Layers, batch: jax.Array) -> jax.Array:
            raw = logits(recipe, rounded(layers, recipe.bits), features[batch])
            return policy_loss(raw, legal[batch], optimal[batch]).mean()

        def step(carry: Any, batch: jax.Array) -> tuple[Any, None]:
            updates, state = optimizer.update(jax.grad(batch_loss)(carry[0], batch), carry[1], carry[0])
            return (optax.apply_updates(carry[0], updates), state), None

        def review(carry: Any, key: jax.Array) -> tuple[Any, None]:
            training, best, fewest = carry
            stored = rounded(training[0], recipe.bits)
            margin = margins(logits(recipe, stored, features), legal, optimal)
            short = (margin < MARGIN).sum()
            best = jax.tree.map(lambda new, old: jnp.where(short <= fewest, new, old), stored, best)
            urgency = 0.03 + jax.nn.sigmoid(2 - margin / 2)
            batches = jax.random.choice(key, len(rows), (STEPS_BETWEEN_REVIEWS, BATCH), p=urgency / urgency.sum())
            return (jax.lax.scan(step, training, batches)[0], best, jnp.minimum(short, fewest)), None

        return jax.lax.scan(review, ((layers, optimizer.init(layers)), layers, len(rows)), keys)[0][1]

    features = data.features[recipe.encoding][rows]
    start = initial((features.shape[1], *recipe.hidden, data.legal.shape[1]), np.random.default_rng(seed))
    keys = jax.random.split(jax.random.key(seed), recipe.steps // STEPS_BETWEEN_REVIEWS)
    return Model(recipe, descend(start, keys, features, data.legal[rows], data.optimal[rows]))
