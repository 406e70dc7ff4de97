"""Writes the validation page and its figure."""

import inspect
from dataclasses import dataclass

from findings import Finding
from matplotlib.figure import Figure

INTRODUCTION = """\
# Validation

Each section runs cases with `seston run`, and compares the results with theory, an experiment or
another code. `scripts/validate` generates this page. So does this command:

    python tests/validation/page.py --seston build/seston --device gpu

{summary}

Numbers are in lattice units unless a section says otherwise. The cases themselves use units in
which no parameter is 1, so that a unit error would show. Where a reference is given, the error is
relative to it. A check passes if its error is within the tolerance. Unless a section says
otherwise, an error bar is one standard error, from independent runs or from block averages. In the
figure, points are measurements and lines are the references.

![One panel per section](validation.png)
"""


@dataclass
class Outcome:
    name: str
    docstring: str
    finding: Finding
    verdict: str  # pass, FAIL or skipped
    remark: str = ""

    @property
    def title(self):
        return self.docstring.splitlines()[0]


def cells_of(check):
    def share(number, sign=""):
        if check.tolerance >= 1e-3:
            return f"{100 * number:{sign}.2f}%"
        return f"{number:{sign}.1e}"

    return [
        check.name,
        *("" if value is None else f"{value:.6g}" for value in [check.measured, check.reference]),
        share(check.error, "+") + ("" if check.bar is None else f" ± {share(check.bar)}"),
        share(check.tolerance),
        "pass" if check.passed else "FAIL",
    ]


def table(header, rows):
    return "".join(f"| {' | '.join(row)} |\n" for row in [header, ["---"] * len(header), *rows])


def write_page(path, outcomes, summary):
    parts = [INTRODUCTION.format(summary=summary)]
    overview = [[outcome.title, f"`{outcome.name}`", outcome.verdict] for outcome in outcomes]
    parts.append(table(["section", "name for `--only`", "result"], overview))
    for outcome in outcomes:
        parts.append(f"## {inspect.cleandoc(outcome.docstring)}\n")
        if outcome.remark:
            parts.append(f"**{outcome.verdict}:** {' '.join(outcome.remark.split())}\n")
        if outcome.finding.checks:
            header = ["quantity", "measured", "reference", "error", "tolerance", "result"]
            parts.append(table(header, map(cells_of, outcome.finding.checks)))
    path.write_text("\n".join(parts), encoding="utf-8")


def draw_figure(path, outcomes):
    outcomes = [outcome for outcome in outcomes if outcome.finding.curves]
    rows = max(1, (len(outcomes) + 2) // 3)
    figure = Figure(figsize=(12, 2.9 * rows), layout="constrained")
    for number, outcome in enumerate(outcomes):
        found, axes = outcome.finding, figure.add_subplot(rows, 3, number + 1)
        for curve in found.curves:
            (line,) = axes.plot(curve.x, curve.reference, linewidth=1)
            axes.plot(curve.x, curve.measured, ".", color=line.get_color(), label=curve.label)
        axes.set(xlabel=found.x_label, ylabel=found.y_label)
        axes.set(xscale=found.scales[0], yscale=found.scales[1])
        axes.set_title(f"{outcome.title}: {outcome.verdict}", fontsize=11)
        if len(found.curves) > 1:
            axes.legend(fontsize=8, frameon=False)
    figure.savefig(path, dpi=75)
