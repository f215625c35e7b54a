"""From values as they are typed or passed to a method's `Settings`."""

import math
import os
from collections.abc import Iterable, Mapping
from dataclasses import fields
from types import NoneType, UnionType
from typing import Any, Literal, Union, get_args, get_origin, get_type_hints

from whowrote.errors import WhowroteError
from whowrote.methods import method_class

_BOOLEANS = {
    **dict.fromkeys(("true", "yes", "on", "1"), True),
    **dict.fromkeys(("false", "no", "off", "0"), False),
}
_NAMES = {bool: "true or false", int: "a whole number", float: "a number", str: "text"}
_SEEDS = range(2**32)


def make_settings(method: str, values: Mapping[str, Any] | None) -> Any:
    """Each value may be of its setting's type, or text that spells one."""
    settings_type = method_class(method).Settings
    hints = get_type_hints(settings_type)
    known = [field.name for field in fields(settings_type)]
    converted = {}
    for key, value in (values or {}).items():
        name = key.strip().lower().replace("-", "_")
        if name not in known:
            raise WhowroteError(
                f"{method} has no setting {key!r}; its settings are {', '.join(known) or 'none'}"
            )
        try:
            converted[name] = _convert(value, hints[name])
        except ValueError:
            raise WhowroteError(
                f"the setting {name} takes {_describe(hints[name])}, not {value!r}"
            ) from None
    return settings_type(**converted)


def check_seed(seed: int) -> None:
    if not isinstance(seed, int) or seed not in _SEEDS:
        raise WhowroteError(f"the seed is a whole number from 0 to {_SEEDS[-1]}, not {seed!r}")


def _convert(value: Any, hint: Any) -> Any:
    origin, arguments = get_origin(hint), get_args(hint)
    if origin in (Union, UnionType):
        if NoneType in arguments and str(value).strip().lower() in ("none", "null"):
            return None
        for option in arguments:
            try:
                return _convert(value, option)
            except ValueError:
                continue
        raise ValueError
    if origin in (tuple, list):
        if isinstance(value, str):
            value = [item.strip() for item in value.strip("[]() ").split(",") if item.strip()]
        items = value if isinstance(value, Iterable) else [value]
        return origin(_convert(item, arguments[0]) for item in items)
    if origin is Literal:
        return arguments[list(map(str, arguments)).index(str(value))]
    if hint is str and isinstance(value, str | os.PathLike):
        return os.fspath(value)
    if hint is bool and (word := str(value).strip().lower()) in _BOOLEANS:
        return _BOOLEANS[word]
    if hint is int:
        return int(str(value))
    if hint is float and math.isfinite(number := float(str(value))):
        return number
    raise ValueError


def _describe(hint: Any) -> str:
    origin, arguments = get_origin(hint), get_args(hint)
    if origin in (tuple, list):
        return f"a list with commas, each item {_describe(arguments[0])}"
    if origin is Literal:
        return " or ".join(map(str, arguments))
    if arguments:
        return " or ".join(map(_describe, arguments))
    return _NAMES.get(hint, "none")
