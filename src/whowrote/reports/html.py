"""Self-contained HTML pages from the templates beside this file."""

from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, Any

from whowrote.reports.escaping import printable

if TYPE_CHECKING:
    from jinja2 import Environment

TEMPLATES = Path(__file__).parent / "templates"


def render(template: str, /, **values: Any) -> str:
    """Fill in a template. Every value is escaped, unless it is `markupsafe.Markup`."""
    return environment().get_template(template).render(values)


@cache
def environment() -> "Environment":
    from jinja2 import Environment, FileSystemLoader, StrictUndefined

    return Environment(
        loader=FileSystemLoader(TEMPLATES),
        autoescape=True,
        undefined=StrictUndefined,
        finalize=_shown,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
        auto_reload=False,
    )


def _shown(value: Any) -> Any:
    """Control characters are spelled out: an override could make a file's name read backwards."""
    if isinstance(value, str) and not hasattr(value, "__html__"):
        return printable(value, keep="\n\r\t")
    return value
