"""Build a data set: human answers from Stack Exchange, machine answers, and rewritten variants."""

from whowrote.collect.answers import PAPER_SYSTEM_MESSAGE, collect_answers
from whowrote.collect.endpoint import EndpointModel
from whowrote.collect.local import LocalModel
from whowrote.collect.models import ChatModel, Dropped
from whowrote.collect.output import CollectionPausedError, Summary
from whowrote.collect.stackexchange import collect_stackexchange
from whowrote.collect.variants import collect_variants

__all__ = [
    "PAPER_SYSTEM_MESSAGE",
    "ChatModel",
    "CollectionPausedError",
    "Dropped",
    "EndpointModel",
    "LocalModel",
    "Summary",
    "collect_answers",
    "collect_stackexchange",
    "collect_variants",
]
