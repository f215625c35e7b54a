"""Tell whether a person or a language model wrote a text."""

from whowrote.detector import Detector
from whowrote.errors import WhowroteError
from whowrote.inputs import Document, read_documents
from whowrote.result import Reason, Result, Verdict

__all__ = ["Detector", "Document", "Reason", "Result", "Verdict", "WhowroteError", "read_documents"]
