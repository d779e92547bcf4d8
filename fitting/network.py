"""Fits the small networks of knowledge/evidence/model.py. scikit-learn has no loss over lists."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
from scipy.optimize import minimize
from scipy.special import expit

Loss = Callable[[np.ndarray], tuple[float, np.ndarray]]  # scores -> the loss and its gradient


def each(labels: Sequence[float], weights: Sequence[float]) -> Loss:
    """Each score is the log odds of its label."""
    truth, share = np.array(labels, float), np.array(weights) / np.sum(weights)
    return lambda scores: (
        share @ (np.logaddexp(0, scores) - truth * scores),
        share * (expit(scores) - truth),
    )


def best_of_list(lists: Sequence[Sequence[bool]], weights: Sequence[float]) -> Loss:
    """The softmax of each list's scores falls on its right entries."""
    sizes = list(map(len, lists))
    starts, owner = np.cumsum([0, *sizes[:-1]]), np.repeat(np.arange(len(sizes)), sizes)
    right, share = np.concatenate(lists), np.array(weights) / np.sum(weights)

    def loss(scores: np.ndarray) -> tuple[float, np.ndarray]:
        odds = np.exp(scores - np.maximum.reduceat(scores, starts)[owner])
        every, wanted = np.add.reduceat(odds, starts), np.add.reduceat(odds * right, starts) + 1e-30
        gradient = share[owner] * odds * (1 / every[owner] - right / wanted[owner])
        return share @ np.log(every / wanted), gradient

    return loss


def fit(
    rows: Sequence[dict[str, float]], loss: Loss, units: int, decay: float, seeds: int = 1
) -> dict[str, Any]:
    """The arguments of a `Model`: the mean of `seeds` networks, each with so many `units`."""
    names = list(rows[0])
    raw = np.array([list(row.values()) for row in rows], float)
    centre, spread = raw.mean(0), raw.std(0) + 0.05
    inputs = np.c_[(raw - centre) / spread, np.ones(len(raw))].astype(np.float32)
    fitted = [_descend(inputs, loss, units, decay, seed) for seed in range(seeds)]
    direct = np.mean([weights[:, 0] for weights, _ in fitted], axis=0)
    weights = np.column_stack([direct, *(weights[:, 1:] for weights, _ in fitted)])
    scales = np.concatenate([scales for _, scales in fitted]) / seeds
    alive = np.abs(scales) * seeds > 0.02
    weights = weights[:, [True, *alive]]
    weights[:-1] /= spread[:, None]  # so that the model takes features as they come
    weights[-1] -= centre @ weights[:-1]
    return {
        "weights": dict(zip([*names, "bias"], weights.round(3).tolist(), strict=True)),
        "scales": scales[alive].round(3).tolist(),
    }


def _descend(
    inputs: np.ndarray, loss: Loss, units: int, decay: float, seed: int
) -> tuple[np.ndarray, np.ndarray]:
    shape = (inputs.shape[1], 1 + units)
    cut = shape[0] * shape[1]

    def cost(flat: np.ndarray) -> tuple[float, np.ndarray]:
        weights, scales = flat[:cut].reshape(shape), flat[cut:]
        sums = inputs @ weights.astype(np.float32)
        active = np.maximum(sums[:, 1:], 0)
        value, gradient = loss(sums[:, 0] + active @ scales)
        back = np.c_[gradient, (active > 0) * gradient[:, None] * scales].astype(np.float32)
        slope = np.r_[(inputs.T @ back).ravel(), gradient @ active]
        return value + decay / 2 * flat @ flat, slope + decay * flat

    start = np.random.default_rng(seed).normal(0, 0.1, cut + units)
    flat = minimize(cost, start, jac=True, method="L-BFGS-B", options={"maxiter": 150}).x
    return flat[:cut].reshape(shape), flat[cut:]
