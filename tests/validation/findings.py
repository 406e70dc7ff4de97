"""What a row of the validation page reports, and the estimates of its errors."""

from dataclasses import dataclass, field

import numpy as np


class MissingInputError(Exception):
    """A row needs a file that is not there, and is skipped."""


@dataclass
class Check:
    name: str
    error: float
    bar: float | None  # None where nothing is random and nothing has to converge
    tolerance: float
    measured: float | None = None
    reference: float | None = None

    @property
    def passed(self):
        return bool(abs(self.error) <= self.tolerance)


@dataclass
class Curve:
    """Measured points, and the line that they should lie on."""

    label: str
    x: np.ndarray
    measured: np.ndarray
    reference: np.ndarray


@dataclass
class Finding:
    x_label: str = ""
    y_label: str = ""
    scales: tuple[str, str] = ("linear", "linear")
    checks: list[Check] = field(default_factory=list)
    curves: list[Curve] = field(default_factory=list)

    def compare(self, name, measured, bar, reference, tolerance):
        """Adds a check of a relative error."""
        bar = None if bar is None else abs(bar / reference)
        error = measured / reference - 1
        self.checks.append(Check(name, error, bar, tolerance, measured, reference))

    def bound(self, name, errors, bars, tolerance):
        """Adds a check of the largest of some errors."""
        errors = np.ravel(errors)
        worst = np.argmax(np.abs(errors))
        bar = None if bars is None else np.ravel(bars)[worst]
        self.checks.append(Check(name, errors[worst], bar, tolerance))

    def plot(self, label, x, measured, reference):
        self.curves.append(Curve(label, x, measured, np.broadcast_to(reference, np.shape(x))))


def mean_of(samples):
    """The mean of independent samples along the first axis, and its standard error."""
    samples = np.asarray(samples)
    return samples.mean(0), samples.std(0, ddof=1) / np.sqrt(len(samples))


def mean_in_time(series):
    """The same for a time series, from ten blocks."""
    return mean_of([block.mean(0) for block in np.array_split(series, min(10, len(series)))])
