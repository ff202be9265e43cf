"""The settings of the shipped models and of the study. All were chosen on the validation part."""

from dataclasses import replace

from mlp import Recipe

SIGMOID = Recipe("sigmoid", (184, 128, 96), 45_000, weight_decay=0.025, dropout=0.12, hints=True, two_views=True)
SOFTMAX = replace(SIGMOID, kind="softmax")
POLICY = Recipe("policy", (12, 24, 20), 60_000, weight_decay=0.01)

# The study trains dozens of models, so it uses a cheaper recipe of the same size.
PLAIN = Recipe("sigmoid", SIGMOID.hidden, 8_000, weight_decay=0.1)
GENERALIZING_POLICY = Recipe("policy", (160, 128, 96), 25_000, 0.03, dropout=0.12, hints=True, two_views=True)
SHRINKING = [
    *(
        replace(POLICY, hidden=hidden)
        for hidden in [(32, 48, 40), (24, 40, 32), (16, 32, 24), (12, 24, 20), (8, 20, 16)]
    ),
    *(replace(POLICY, hidden=hidden, bits=4) for hidden in [(32, 48, 40), (24, 40, 32), (16, 32, 24)]),
]
