"""CMA-ES over a number of weights that changes.

The updates and their rates are those of Hansen, "The CMA evolution strategy: a tutorial" (2016), with its negative
weights. A large search keeps only the diagonal of the covariance, which learns faster (Ros and Hansen, 2008).
"""

import math
from dataclasses import dataclass, replace
from typing import NamedTuple, Self

import numpy as np

MOST_CORRELATED = 250
"""The covariance of more weights than this is diagonal."""
_JITTER = 1e-12


class _Rates(NamedTuple):
    weights: np.ndarray  # by rank; those of the better half add up to one
    mass: float  # the effective number of parents
    rank_one: float
    rank_many: float
    path: float
    step_path: float
    step_damping: float

    @classmethod
    def of(cls, population: int, size: int, is_diagonal: bool) -> "_Rates":
        raw = math.log((population + 1) / 2) - np.log(np.arange(1, population + 1))
        better, worse = raw.clip(min=0), raw.clip(max=0)
        mass, worse_mass = (part.sum() ** 2 / (part**2).sum() for part in (better, worse))
        haste = (size + 2) / 3 if is_diagonal else 1
        rank_one = min(haste * 2 / ((size + 1.3) ** 2 + mass), 0.5)
        rank_many = min(haste * 2 * (mass - 1.75 + 1 / mass) / ((size + 2) ** 2 + mass), 1 - rank_one)
        keeps_it_positive = (1 - rank_one - rank_many) / (size * rank_many)
        negative = min(1 + rank_one / rank_many, 1 + 2 * worse_mass / (mass + 2), keeps_it_positive)
        step_path = (mass + 2) / (size + mass + 5)
        return cls(
            better / better.sum() - negative * worse / worse.sum(),
            mass,
            rank_one,
            rank_many,
            (4 + mass / size) / (size + 4 + 2 * mass / size),
            step_path,
            1 + step_path + 2 * max(0, math.sqrt((mass - 1) / (size + 1)) - 1),
        )


@dataclass(frozen=True)
class Gaussian:
    mean: np.ndarray
    step: float
    covariance: np.ndarray  # [size, size], or only its diagonal
    path: np.ndarray  # of the mean, in units of the step
    step_path: np.ndarray  # the same, as if the covariance were the identity

    @classmethod
    def around(cls, mean: np.ndarray, step: float) -> Self:
        zeros = np.zeros(len(mean))
        return cls(mean, step, _fitted(zeros + 1), zeros, zeros)

    @property
    def spreads(self) -> np.ndarray:
        """Each weight's standard deviation."""
        return self.step * np.sqrt(_diagonal(self.covariance))

    def _shaped(self, noise: np.ndarray) -> np.ndarray:
        if self.covariance.ndim == 1:
            return noise * np.sqrt(self.covariance)
        return noise @ np.linalg.cholesky(_regular(self.covariance)).T

    def points(self, noise: np.ndarray) -> np.ndarray:
        """Returns the samples that standard normal noise [population, size] stands for."""
        return self.mean + self.step * self._shaped(noise)

    def updated(self, noise: np.ndarray) -> Self:
        """Returns the next distribution, given the noise of a generation's samples from best to worst."""
        (population, size), is_diagonal = noise.shape, self.covariance.ndim == 1
        rates, steps = _Rates.of(population, size, is_diagonal), self._shaped(noise)
        parents = rates.weights.clip(min=0)

        def followed(path: np.ndarray, rate: float, move: np.ndarray) -> np.ndarray:
            return (1 - rate) * path + math.sqrt(rate * (2 - rate) * rates.mass) * move

        step_path = followed(self.step_path, rates.step_path, parents @ noise)
        length = np.linalg.norm(step_path) / (math.sqrt(size) * (1 - 1 / (4 * size) + 1 / (21 * size**2)))
        is_steady = length < 1.4 + 2 / (size + 1)
        path = followed(self.path, rates.path, is_steady * (parents @ steps))

        weights = np.where(rates.weights > 0, rates.weights, rates.weights * size / (noise**2).sum(axis=1))
        of_path, of_steps = (
            (path**2, weights @ steps**2) if is_diagonal else (np.outer(path, path), steps.T * weights @ steps)
        )
        kept = 1 - rates.rank_one - rates.rank_many * rates.weights.sum()
        return type(self)(
            self.mean + self.step * (parents @ steps),
            self.step * math.exp(min(rates.step_path / rates.step_damping * (length - 1), 1)),
            kept * self.covariance + rates.rank_one * of_path + rates.rank_many * of_steps,
            path,
            step_path,
        )

    def with_spread_between(self, least: float, most: float) -> Self:
        """Returns it with a typical weight's spread in the step, and that within these bounds."""
        variance = float(np.median(_diagonal(self.covariance)))
        step = min(max(self.step * math.sqrt(variance), least), most)
        return replace(self, step=step, covariance=self.covariance / variance, path=self.path / math.sqrt(variance))

    def extended(self, count: int) -> Self:
        """Returns it with further weights, which vary around zero, independently, and as much as a typical one does."""
        added, variance = (0, count), float(np.median(_diagonal(self.covariance)))
        covariance = np.pad(self.covariance, added)
        covariance[(np.arange(len(self.mean), len(covariance)),) * covariance.ndim] = variance
        paths = np.pad(self.path, added), np.pad(self.step_path, added, constant_values=self._typical_of_step_path)
        return type(self)(np.pad(self.mean, added), self.step, _fitted(covariance), *paths)

    @property
    def _typical_of_step_path(self) -> float:
        """Zeros would shorten the path, and so shrink the step whenever the network grows."""
        return float(np.sqrt(np.mean(self.step_path**2)))

    def given_zeros(self, at: np.ndarray) -> Self:
        """Returns the distribution given that the weights in this mask are zero. Weights that go with them make up."""
        if self.covariance.ndim == 1 or not at.any():
            return self.without(at)
        gain = np.linalg.solve(_regular(self.covariance)[np.ix_(at, at)], self.covariance[at]).T
        mean, covariance = self.mean - gain @ self.mean[at], _regular(self.covariance) - gain @ self.covariance[at]
        return replace(self, mean=mean, covariance=covariance).without(at)

    def without(self, at: np.ndarray) -> Self:
        """Returns the distribution of the weights outside this mask."""
        covariance = self.covariance[np.ix_(*[~at] * self.covariance.ndim)]
        return type(self)(self.mean[~at], self.step, _fitted(covariance), self.path[~at], self.step_path[~at])


def _diagonal(covariance: np.ndarray) -> np.ndarray:
    return covariance if covariance.ndim == 1 else np.diag(covariance)


def _regular(covariance: np.ndarray) -> np.ndarray:
    """Returns a symmetric matrix that rounding cannot have made singular."""
    return (covariance + covariance.T) / 2 + _JITTER * np.diag(covariance).max() * np.eye(len(covariance))


def _fitted(covariance: np.ndarray) -> np.ndarray:
    """Returns the covariance in the form that suits its size."""
    if len(covariance) > MOST_CORRELATED:
        return _diagonal(covariance)
    return np.diag(covariance) if covariance.ndim == 1 else covariance
