"""Trains a network to generalize."""

from typing import Any

import jax
import jax.numpy as jnp
import numpy as np
import optax

from arrays import Data, Rows
from mlp import Layers, Model, Recipe, initial, policy_loss, rounded, viewed

BATCH = 256
MASK_BANK = 4096  # Dropout masks are cut from one bank: drawing new ones would double the time.
PIECES, MOVES, WASTE, MATE = slice(0, 2), slice(2, 26), slice(26, 50), 50


def loss(recipe: Recipe, raw: jax.Array, labels: jax.Array, legal: jax.Array, waste: jax.Array, mate: jax.Array) -> Any:
    optimal = legal & (waste == 0)
    if recipe.kind == "sigmoid":
        total = optax.sigmoid_binary_cross_entropy(raw[:, PIECES], labels).mean(axis=1)
    elif recipe.kind == "softmax":
        # A mixed position's target is a half for each piece.
        total = optax.softmax_cross_entropy(raw[:, PIECES], labels / labels.sum(axis=1, keepdims=True))
    else:
        total = policy_loss(raw[:, MOVES], legal, optimal)
    if recipe.hints:
        each_move = 0.06 * optax.sigmoid_binary_cross_entropy(raw[:, MOVES], optimal.astype(jnp.float32))
        each_move += 0.1 * (raw[:, WASTE] - jnp.minimum(waste, 3)) ** 2
        total += (each_move * legal).sum(axis=1) + 0.4 * (raw[:, MATE] - (mate - 10.0) / 4) ** 2
    return total.mean()


def fit(recipe: Recipe, data: Data, rows: Rows, seed: int) -> Model:
    """AdamW on a cosine schedule, over shuffled passes through `rows`."""
    rng = np.random.default_rng(seed)
    rows = data.distinct(rows) if recipe.encoding == "folded" else rows
    passes = [rng.permutation(rows) for _ in range(recipe.steps * BATCH // len(rows) + 1)]
    batches = np.concatenate(passes)[: recipe.steps * BATCH].reshape(-1, BATCH)
    cuts = rng.integers(MASK_BANK, size=(recipe.steps, 2))
    bank = jnp.asarray((rng.random((MASK_BANK + BATCH, max(recipe.hidden))) >= recipe.dropout) / (1 - recipe.dropout))
    slots = data.transposed_slots
    swap = np.concatenate([[0, 1], MOVES.start + slots, WASTE.start + slots, [MATE]])
    schedule = optax.warmup_cosine_decay_schedule(0, recipe.learning_rate, recipe.steps // 20, recipe.steps)
    optimizer = optax.adamw(schedule, b2=0.99, weight_decay=recipe.weight_decay)

    @jax.jit
    def descend(layers: Layers, plan: Any, features: jax.Array, *targets: jax.Array) -> Any:
        def batch_loss(layers: Layers, batch: jax.Array, cut: jax.Array) -> Any:
            masks = [jax.lax.dynamic_slice_in_dim(bank, start, BATCH) for start in cut] if recipe.dropout else []
            raw = viewed(recipe, layers, features[batch], data.transposed_features, swap, masks)
            return loss(recipe, raw, *(target[batch] for target in targets))

        def step(carry: Any, planned: Any) -> tuple[Any, None]:
            updates, state = optimizer.update(jax.grad(batch_loss)(carry[0], *planned), carry[1], carry[0])
            return (optax.apply_updates(carry[0], updates), state), None

        return jax.lax.scan(step, (layers, optimizer.init(layers)), plan)[0][0]

    features = data.features[recipe.encoding]
    start = initial((features.shape[1], *recipe.hidden, MATE + 1), rng)
    targets = (data.labels.astype(np.float32), data.legal, data.waste, data.mate)
    *hidden, (weights, bias) = descend(start, (batches, cuts), features, *targets)
    kept = MOVES if recipe.kind == "policy" else PIECES
    return Model(recipe, rounded([*hidden, (weights[:, kept], bias[kept])], recipe.bits))
