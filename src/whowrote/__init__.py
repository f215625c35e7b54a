"""Tell whether a person or a language model wrote a text."""

from whowrote.detector import Detector
from whowrote.errors import WhowroteError
from whowrote.explain import Attribution, Explanation
from whowrote.inputs import Document, read_documents
from whowrote.result import Reason, Result, Span, Verdict

__all__ = [
    "Attribution",
    "Detector",
    "Document",
    "Explanation",
    "Reason",
    "Result",
    "Span",
    "Verdict",
    "WhowroteError",
    "read_documents",
]
