"""Results in plain words, for someone who must decide what to do about them."""

from collections import Counter

from whowrote.labels import GENERATED_KINDS, JOINT_KINDS, PERSON_KINDS
from whowrote.result import Reason, Result, Verdict

CAUTION = (
    "A verdict is a statistical estimate and can be wrong. Before you act on one, talk to the "
    "writer and look at drafts or earlier work."
)
_HEADLINES = {
    Verdict.HUMAN: "likely written by a person",
    Verdict.MACHINE: "likely written by a language model",
    Verdict.MIXED: "likely written in part, or rewritten, by a language model",
}
_REASONS = {
    Reason.TOO_SHORT: "too short to judge",
    Reason.UNSUPPORTED_LANGUAGE: "not in a language that this model was calibrated for",
    Reason.NOT_PROSE: "not the writer's own prose (code, numbers, quotation or repetition)",
    Reason.INCONCLUSIVE: "the evidence is too weak to say either way",
}
_GENERATED = (
    "Whether a person then edited or disguised it, or it is a model's rewrite of a person's "
    "draft, cannot be told apart."
)
_IN_PART = "Passages that a model added and passages that it rewrote cannot be told apart."
# Only what holds on sources that the model never saw is put into words.
_KINDS = {
    (Verdict.HUMAN, "human"): "Light correction by a model cannot be told apart from this.",
    (Verdict.MIXED, "human_continued"): "It reads as begun by a person and continued by a model.",
    (Verdict.MIXED, "mixed"): _IN_PART,
    (Verdict.MIXED, "human_polished"): (
        "It may be a person's draft that a model rewrote, which cannot be reliably told apart "
        "from text that a model wrote outright."
    ),
}
_FAMILIES = {
    "A person's text, polished or not": PERSON_KINDS,
    "Passages by each": JOINT_KINDS,
    "A model's text, edited or not": GENERATED_KINDS,
}


def headline(result: Result) -> str:
    """What the verdict means, or why there is none."""
    if result.verdict is None:
        return f"could not be read: {result.error}"
    if result.score is None and result.classes:
        return "this model names the likeliest class and gives no verdict"
    return _REASONS[result.reason] if result.reason else _HEADLINES[result.verdict]


def human_rate_sentence(result: Result) -> str | None:
    """How often human writing scores this high."""
    rate = result.human_rate
    if rate is None:
        return None
    if rate == 0:
        return "No human text of this length that it was compared with scored this high."
    if rate > 0.995:
        return "Nearly all human texts of this length score this high."
    if rate < 0.1:
        return f"About 1 in {_two_figures(1 / rate):,} human texts of this length scores this high."
    return f"About {rate:.0%} of human texts of this length score this high."


def kind_sentence(result: Result) -> str | None:
    """How person and model worked together, as far as that can be told."""
    if not result.kinds or result.verdict in (None, Verdict.UNCERTAIN):
        return None
    if result.verdict is Verdict.MACHINE:
        return _GENERATED
    likeliest = max(result.kinds, key=result.kinds.__getitem__)
    return _KINDS[result.verdict, "human" if result.verdict is Verdict.HUMAN else likeliest]


def kind_families(result: Result) -> dict[str, float]:
    """The kinds' probabilities, summed over those that cannot be told apart."""
    if not (kinds := result.kinds) or result.verdict is Verdict.UNCERTAIN:
        return {}
    return {name: sum(kinds[kind] for kind in family) for name, family in _FAMILIES.items()}


def share_sentence(result: Result) -> str | None:
    if not result.spans or result.machine_share is None:
        return None
    passages = "1 passage" if len(result.spans) == 1 else f"{len(result.spans):,} passages"
    share = "Under 1%" if result.machine_share < 0.01 else f"{result.machine_share:.0%}"
    return f"{share} of the text reads as machine-written, in {passages}."


class Tally:
    """Counts results as they pass, for the closing summary."""

    def __init__(self) -> None:
        self.verdicts: Counter[Verdict] = Counter()
        self.errors = 0
        self.judged = 0

    def add(self, result: Result) -> None:
        if result.verdict is None:
            self.errors += 1
        else:
            self.verdicts[result.verdict] += 1
            self.judged += result.human_rate is not None

    @property
    def total(self) -> int:
        return self.verdicts.total() + self.errors

    def counts_sentence(self) -> str:
        counts = [f"{self.verdicts[one]:,} {one}" for one in Verdict if self.verdicts[one]]
        counts += [f"{self.errors:,} unreadable"] if self.errors else []
        return f"{self.total:,} texts: {', '.join(counts)}."

    def chance_sentence(self, fpr: float) -> str:
        expected = self.judged * fpr
        amount = f"{expected:,.0f}" if expected >= 10 else f"{expected:.2g}"
        return (
            f"If people wrote all {self.judged:,} that could be judged, expect up to about "
            f"{amount} false flags by chance (at most {100 * fpr:g}% of human texts)."
        )


def _two_figures(number: float) -> int:
    return int(float(f"{number:.2g}"))
