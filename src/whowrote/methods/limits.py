"""Checks that the settings of several methods share."""

import math

from whowrote.errors import WhowroteError


def require_positive(settings: object, *names: str) -> None:
    """Each setting named is a number above zero, or a list of one or more such numbers."""
    for name in names:
        value = getattr(settings, name)
        numbers = value if isinstance(value, list | tuple) else [value]
        positive = bool(numbers) and all(0 < number < math.inf for number in numbers)
        require(positive, f"{name} must be above 0, not {value}")


def require_counts(settings: object, *names: str, least: int = 1) -> None:
    for name in names:
        value = getattr(settings, name)
        is_count = isinstance(value, int) and value >= least
        require(is_count, f"{name} must be a whole number, {least} or more, not {value}")


def require(holds: bool, rule: str) -> None:
    """The rule begins with the setting's name."""
    if not holds:
        raise WhowroteError(f"the setting {rule}")
