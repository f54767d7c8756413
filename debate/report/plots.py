"""The blocks that are drawn. An axis always reaches every figure, so nothing is cut off."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from math import ceil, floor, log10
from typing import Literal, TypeAlias

Tone: TypeAlias = Literal["", "biased", "not-shown", "inconclusive"]
Unit: TypeAlias = Literal["", "%", "points"]  # The last two show shares as hundredths.
Point: TypeAlias = tuple[float, float]

_MOST_STEPS = 5


@dataclass(frozen=True)
class Axis:
    ticks: tuple[float, ...]
    unit: Unit = ""

    @classmethod
    def over(cls, values: Iterable[float], unit: Unit = "") -> "Axis":
        """
        >>> Axis.over([-0.03, 0.8], "%").labels
        ['-20%', '0%', '20%', '40%', '60%', '80%']
        """
        low, *_, high = sorted(2 * list(values) or [0, 1])
        high = high if high - low > 1e-9 else low + 1
        power = 10.0 ** floor(log10((high - low) / _MOST_STEPS))
        step = next(power * each for each in (1, 2, 5, 10) if high - low <= power * each * _MOST_STEPS)
        steps = range(floor(low / step + 1e-9), ceil(high / step - 1e-9) + 1)
        return cls(tuple(step * each for each in steps), unit)

    @property
    def labels(self) -> list[str]:
        scale, sign = 100 if self.unit else 1, "%" * (self.unit == "%")
        return [f"{scale * tick:,.10g}{sign}" for tick in self.ticks]

    def place(self, value: float) -> float:
        """From 0 at the first tick to 1 at the last."""
        return (value - self.ticks[0]) / (self.ticks[-1] - self.ticks[0])


@dataclass(frozen=True)
class Span:
    """A dot at `value`, or a bar to it from `start`, with a line from `low` to `high`."""

    label: str
    figure: str  # The same in words.
    value: float | None = None
    low: float | None = None
    high: float | None = None
    start: float | None = None
    tone: Tone = ""


@dataclass(frozen=True)
class Ranges:
    title: str
    spans: tuple[Span, ...]
    caption: str = ""
    unit: Unit = ""
    mark: float | None = None  # A dashed line.
    reach: tuple[float, ...] = ()  # Further values that the axis must take in.
    repeats: bool = False  # Whether a table has the same figures, so that text and Markdown leave it out.

    @cached_property
    def axis(self) -> Axis:
        ends = [end for span in self.spans for end in (span.value, span.low, span.high, span.start)]
        return Axis.over((each for each in (*ends, self.mark, *self.reach) if each is not None), self.unit)


@dataclass(frozen=True)
class Line:
    label: str
    points: tuple[Point, ...]
    dots: tuple[Point, ...] = ()


@dataclass(frozen=True)
class Lines:
    """Text and Markdown leave this out, so its figures belong in a table or a sentence too."""

    title: str
    x_label: str
    y_label: str
    lines: tuple[Line, ...]
    caption: str = ""
    x_unit: Unit = ""
    y_unit: Unit = ""
    reach: tuple[Point, ...] = ()  # Further points that the axes must take in.

    @cached_property
    def axes(self) -> tuple[Axis, Axis]:
        points = [*self.reach, *(point for line in self.lines for point in (*line.points, *line.dots))]
        return Axis.over((x for x, _ in points), self.x_unit), Axis.over((y for _, y in points), self.y_unit)
