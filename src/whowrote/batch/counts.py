"""How many texts got each verdict."""

from collections import Counter
from collections.abc import Collection, Iterable

from whowrote.reports.wording import Tally
from whowrote.result import Result, Verdict

UNREADABLE = "unreadable"
_JUDGED = "judged"
_OUTCOMES = (*(verdict.value for verdict in Verdict), UNREADABLE)


def count(results: Iterable[Result]) -> Counter[str]:
    """A tally in a form that can be summed and stored."""
    tally = Tally()
    for result in results:
        tally.add(result)
    verdicts = {verdict.value: number for verdict, number in tally.verdicts.items()}
    return Counter({**verdicts, UNREADABLE: tally.errors, _JUDGED: tally.judged})


def as_tally(counts: Counter[str]) -> Tally:
    tally = Tally()
    tally.verdicts.update({verdict: counts[verdict] for verdict in Verdict})
    tally.errors, tally.judged = counts[UNREADABLE], counts[_JUDGED]
    return tally


def total(counts: Counter[str]) -> int:
    return sum(counts[outcome] for outcome in _OUTCOMES)


def summary(counts: Counter[str], dropped: Collection[Verdict]) -> str:
    each = ", ".join(f"{counts[outcome]:,} {outcome}" for outcome in _OUTCOMES)
    sentence = f"{total(counts):,} texts: {each}."
    if not dropped:
        return sentence
    gone = sum(counts[verdict] for verdict in dropped)
    return f"{sentence} Kept {total(counts) - gone:,}, dropped {gone:,} ({', '.join(dropped)})."
