"""What a reader must know to take a model's measures rightly."""

from collections import Counter
from collections.abc import Iterator

from whowrote.datasets.cells import listed
from whowrote.evaluation.measures import FALSE_POSITIVE_RATES
from whowrote.evaluation.ranking import humans_needed
from whowrote.evaluation.trial import ABSTENTIONS, Trial

_ENOUGH_GROUPS = 30


def as_note(warning: str) -> str:
    return f"{warning[0].upper()}{warning[1:]}."


def notes_on(trial: Trial, groups: int, resamples: int) -> Iterator[str]:
    if folded := trial.match.folded:
        yield f"This model has two classes, so these labels count as machine: {listed(folded)}."
    humans = int(trial.is_human.sum())
    too_few = [rate for rate in FALSE_POSITIVE_RATES if humans < humans_needed(rate)]
    if trial.scores.log_odds is None:
        yield "This model has no human class, so it has no detection rates and no verdicts."
    elif too_few:
        needs = ", ".join(f"{rate * 100:g}% needs {humans_needed(rate):,}" for rate in too_few)
        yield f"Too few human texts ({humans:,}) for some false-positive rates: {needs}."
    reasons = Counter(one.reason for one in trial.scores.results if one.reason in ABSTENTIONS)
    if reasons:
        counts = ", ".join(f"{count:,} {reason}" for reason, count in reasons.most_common())
        yield f"Abstentions: {counts}. Their raw scores count in all but the verdicts."
    if resamples and groups < _ENOUGH_GROUPS:
        yield f"With so few groups ({groups}), the intervals are rough."
