"""Checks that the settings of several methods share."""

import math

from whowrote.errors import WhowroteError


def require_positive(settings: object, *names: str) -> None:
    """Each setting named is a number above zero, or a list of one or more such numbers."""
    for name in names:
        value = getattr(settings, name)
        numbers = value if isinstance(value, list | tuple) else [value]
        if not numbers or not all(0 < number < math.inf for number in numbers):
            raise WhowroteError(f"the setting {name} must be above 0, not {value}")
