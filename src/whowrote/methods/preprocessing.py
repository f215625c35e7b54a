"""The preprocessing of the SVM and XLNet paper.

Saved models depend on every detail here, the stop words included: none of it may change.
"""

import re

# The paper names no list. These are English function words, and the pieces of contractions.
_STOP_WORDS = frozenset(
    """a an the this that these those each any all both some such no other same own few more most
    i me my myself we us our ours ourselves you your yours yourself yourselves he him his himself
    she her hers herself it its itself they them their theirs themselves
    what which who whom whose when where why how
    am is are was were be been being have has had having do does did doing can will should
    and but or nor if because as until while so than then
    of at by for with about against between into through during before after above below
    to from up down in out on off over under
    again further once here there now just only too very not
    s t d m ll re ve ain aren couldn didn doesn don hadn hasn haven isn mustn needn shan shouldn
    wasn weren won wouldn""".split()  # noqa: SIM905
)
_LETTERS = re.compile(r"[^\W\d_]+")


def paper_preprocess(text: str) -> str:
    """The text in lower case, without punctuation, digits or stop words."""
    return " ".join(word for word in _LETTERS.findall(text.lower()) if word not in _STOP_WORDS)
