"""Charts as SVG to put inside a page. Their colours follow the page's palette."""

import io
import re
import warnings
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import cycle, product
from typing import TYPE_CHECKING, Any

from markupsafe import Markup

from whowrote.errors import needs_extra
from whowrote.reports.escaping import printable

if TYPE_CHECKING:
    from matplotlib.axes import Axes

COLOURS = {
    "human": "#0072b2",
    "machine": "#d55e00",
    "green": "#009e73",
    "mixed": "#cc79a7",
    "yellow": "#e69f00",
    "sky": "#56b4e9",
    "uncertain": "#7b8494",
    "muted": "#5b6472",
    "line": "#e0e3e8",
}
"""Draw with these: each becomes the variable of that name in palette.css."""
_SERIES = ("human", "machine", "green", "mixed", "yellow", "sky")
_LONGEST_LABEL = 40
_STYLE: dict[Any, Any] = {
    "svg.fonttype": "none",  # Text stays text.
    "text.parse_math": False,  # A dollar sign in a name is a dollar sign.
    "text.usetex": False,
    "font.size": 9,
    **dict.fromkeys(("text.color", "axes.labelcolor"), COLOURS["muted"]),
    **dict.fromkeys(("xtick.color", "ytick.color"), COLOURS["muted"]),
    **dict.fromkeys(("axes.edgecolor", "grid.color"), COLOURS["line"]),
    **dict.fromkeys(("axes.spines.top", "axes.spines.right", "legend.frameon"), False),
    **dict.fromkeys(("axes.grid", "axes.axisbelow"), True),
}


@dataclass(frozen=True)
class Line:
    name: str
    x: Any
    y: Any
    is_reference: bool = False
    """Drawn grey and dashed, like the line of chance."""


def require_charts() -> None:
    """Fail for a missing extra now, not after the slow work."""
    with needs_extra("charts"):
        import matplotlib  # noqa: F401


def chart(
    description: str, draw: Callable[["Axes"], None], *, size: tuple[float, float] = (5.0, 3.7)
) -> Markup:
    """Let `draw` fill one pair of axes. Pass users' text through `chart_label`."""
    require_charts()
    from matplotlib import rc_context
    from matplotlib.figure import Figure

    out = io.StringIO()
    with rc_context(_STYLE | {"svg.hashsalt": description}), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph|Matplotlib currently")  # The browser has fonts.
        figure = Figure(figsize=size, layout="constrained")
        draw(figure.add_subplot())
        no_metadata = dict.fromkeys(("Creator", "Date", "Format", "Type"))
        figure.savefig(out, format="svg", transparent=True, metadata=no_metadata)
    body = out.getvalue().partition("<svg")[2].partition(">")[2]
    # Matplotlib's one style rule would apply to the whole page.
    body = re.sub(r"<style.*?</style>", "", body, count=1)
    body = re.sub(r'(?<= style=")[^"<>]*(?="[^<>]*>)', _with_page_style, body)
    opening = Markup('<svg role="img" aria-label="{}" viewBox="0 0 {} {}" stroke-linejoin="round">')
    return opening.format(printable(description), size[0] * 72, size[1] * 72) + Markup(body)


def chart_label(text: str) -> str:
    shown = printable(text)
    return shown if len(shown) <= _LONGEST_LABEL else "…" + shown[1 - _LONGEST_LABEL :]


def line_chart(
    description: str,
    lines: Sequence[Line],
    *,
    dots: bool = False,
    adjust: Callable[["Axes"], None] | None = None,
    **axis_settings: Any,
) -> Markup:
    """`axis_settings` are those of `Axes.set`, such as `xlabel` and `ylim`."""

    def draw(axes: "Axes") -> None:
        looks = cycle(product(("-", ":", "-."), _SERIES))
        drawn = []
        for line in lines:
            if line.is_reference:
                style: dict[str, Any] = {"color": COLOURS["uncertain"], "ls": "--", "lw": 1}
            else:
                dashes, colour = next(looks)
                style = {"color": COLOURS[colour], "ls": dashes, "marker": "o" * dots, "ms": 4}
            drawn += axes.plot(line.x, line.y, **style)
        axes.set(**axis_settings)
        if adjust:
            adjust(axes)
        axes.legend(drawn, [chart_label(line.name) for line in lines])

    return chart(description, draw)


def _with_page_style(match: re.Match[str]) -> str:
    style = re.sub(r"font-family: [^;]*;?", "", match[0])
    for name, colour in COLOURS.items():
        style = style.replace(colour, f"var(--{name})")
    return style
