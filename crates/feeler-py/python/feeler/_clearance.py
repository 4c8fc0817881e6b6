"""The check of a whole assembly."""

from __future__ import annotations

import os
import warnings
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any

from numpy.typing import ArrayLike

from feeler._errors import IncompleteError
from feeler._native import Checked, Shape, check_clearance, load_parts
from feeler._notebook import frame
from feeler._records import Finding


@dataclass(frozen=True, eq=False)
class ClearanceReport:
    """The outcome of `clearance`. A notebook shows it as a 3-D view. A pickle keeps the findings, but has no view.

    Attributes:
        passed: Whether no pair fails, and every answer is proved.
        findings: The pairs that overlap, touch or are too close, worst first.
    """

    passed: bool
    findings: list[Finding] = field(repr=False)
    _checked: Checked | None = field(default=None, repr=False)

    def html(self) -> str:
        """The page of `feeler clearance --html`, which needs no network."""
        if self._checked is None:
            raise ValueError("a report that was pickled has no shapes to draw")
        return self._checked.html()

    def _repr_html_(self) -> str | None:
        return None if self._checked is None else frame(self.html())

    def __reduce__(self) -> tuple[Any, ...]:
        return ClearanceReport, (self.passed, self.findings)


def _patterns(patterns: str | Iterable[str]) -> list[str]:
    return [patterns] if isinstance(patterns, str) else list(patterns)


def clearance(
    parts: str | os.PathLike[str] | Shape | Iterable[tuple[str, Shape, ArrayLike | None]],
    min: float,
    *,
    min_for: Mapping[str, float] | None = None,
    ignore: Iterable[tuple[str, str]] = (),
    only: str | Iterable[str] = (),
    level: int | None = None,
    allow_touching: bool = True,
    allow_thickness: float = 0.0,
    list_within: float = 0.0,
    move: str | Iterable[str] = (),
    turn: tuple[ArrayLike, ArrayLike, float] | None = None,
    slide: ArrayLike | None = None,
    path: ArrayLike | None = None,
    certify: float | None = None,
    budget: int | None = None,
    partial: bool = False,
) -> ClearanceReport:
    """Checks every pair of parts, on all cores. Parts must not overlap, and must touch or be at least `min` apart.

    A pattern matches the end of a part's path: `*` is any text within a level, and `**` any number of levels.

    Args:
        parts: A file, a compound Shape, or Parts.
        min_for: Another minimum for the pairs with a part that matches a pattern.
        ignore: Pairs of patterns. A part that matches one is not checked against a part that matches the other.
        only: Checks only the parts that match these patterns, against the rest.
        level: Checks only between the components at this level of the assembly, and not within one.
        allow_touching: Whether parts may touch. Such pairs are listed either way.
        allow_thickness: Lets clashes up to this thickness pass, as press fits should.
        list_within: Also lists the pairs that pass, but come within this distance.
        move: The parts that match these patterns move as one, by `turn`, `slide` or `path`, against the rest.
        turn: A point of the axis, its direction, and the angle in radians.
        slide: A translation.
        path: N × 7 or N × 4 × 4 poses, each of which moves the parts from where they stand.
        certify: Has the verifier prove each distance to within this width.
        budget: The most steps of work for one search.
        partial: Whether an answer that is not proved is a finding. If not, it raises IncompleteError.
    """
    if sum(motion is not None for motion in (turn, slide, path)) != bool(moving := _patterns(move)):
        raise ValueError("move goes with exactly one of turn, slide and path")
    if isinstance(parts, str | os.PathLike):
        parts = load_parts(parts)
    listed = parts.parts if isinstance(parts, Shape) else list(parts)
    if len(listed) < 2:
        warnings.warn("there are fewer than two parts, so there is nothing to check", stacklevel=2)

    rule = {
        "min": min,
        "min_for": list((min_for or {}).items()),
        "ignore": [pair if isinstance(pair, str) else tuple(pair) for pair in ignore],
        "only": _patterns(only),
        "level": level,
        "allow_touching": allow_touching,
        "allow_thickness": allow_thickness,
        "list_within": list_within,
        "moving": moving,
        "turn": turn and tuple(turn),
        "slide": slide,
        "path": path,
        "certify": certify,
        "budget": budget,
    }
    checked = check_clearance(listed, rule)
    findings = checked.findings()
    if (unproved := [finding for finding in findings if not finding.proved]) and not partial:
        raise IncompleteError(f"{len(unproved)} pairs are not proved, first {unproved[0].a} and {unproved[0].b}")
    return ClearanceReport(not unproved and not any(finding.fails for finding in findings), findings, checked)
