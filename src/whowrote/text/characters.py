"""Undo typography and disguises, which tell of the editor used and not of the author."""

import re
import unicodedata
from functools import lru_cache

from whowrote.text.edits import Edit, EditedText

_ZERO_WIDTH = "\u034f\u180e\u200b-\u200d\u2060-\u2064\ufeff\U000e0000-\U000e007f"
_INVISIBLE = re.compile(
    f"[{_ZERO_WIDTH}\x00-\x08\x0e-\x1f\x7f-\x84\x86-\x9f\xad\u200e\u200f\u202a-\u202e"
    "\u2066-\u2069\ud800-\udfff\ufe00-\ufe0f\ufffe\uffff]+"
)
# Joiners belong in emoji and several scripts, and a byte-order mark at the very start.
_HIDDEN_IN_LATIN = re.compile(f"[{_ZERO_WIDTH}](?<=[ -~\n].)|[\u200b\u2060]")
_NOT_PLAIN = re.compile("[^ -~\n\t]")
_PLAIN_BYTES = bytes(range(ord(" "), ord("~") + 1)) + b"\n\t"
_ACCENT = re.compile("[\u0300-\u036f]")
_ACCENTED = re.compile("[^\u0300-\u036f][\u0300-\u036f]{1,4}")
_LINE_END = re.compile("\r\n?")
_PLAIN = {
    character: plain
    for characters, plain in [
        ("‘’‚‛′ʼ´", "'"),
        ("“”„‟″«»", '"'),
        ("‐‑‒–−", "-"),
        ("—―⸺", "--"),
        ("•◦▪▫●○■‣⁃\uf0b7\uf0a7", "*"),
        ("\v\f\x85\u2028\u2029", "\n"),
    ]
    for character in characters
}

_LOOK_ALIKES = str.maketrans(
    "аеорсухіјѕԁһԛԝӏАВЕКМНОРСТУХІЈЅԚԜӀοΑΒΕΖΗΙΚΜΝΟΡΤΥΧ",
    "aeopcyxijsdhqwlABEKMHOPCTYXIJSQWIoABEZHIKMNOPTYX",
)
# These count only among small Latin letters: "TNFα" and "ρ" are honest science.
_SMALL_GREEK = str.maketrans("ανρικυ", "avpiku")
_SMALL_LATIN = re.compile("[a-z]")
_FOREIGN = re.compile("[\u0370-\u052f]")
_LATIN = re.compile("[A-Za-z]")
_WORD = re.compile(r"[^\W\d_]+")


def clean_characters(text: EditedText) -> list[str]:
    """Reduce the text to plain characters. Returns a warning for each disguise found."""
    warnings: list[str] = []
    # Each step first looks at these few, which is far quicker than searching the text.
    unusual = _unusual_characters(text.text)
    if not unusual:
        return warnings
    has_invisible = _INVISIBLE.search(unusual)
    if has_invisible and _HIDDEN_IN_LATIN.search(text.text):
        warnings.append("invisible zero-width characters were ignored")
    if "\r" in unusual:
        text.substitute(_LINE_END, "\n")
    if has_invisible:
        text.substitute(_INVISIBLE, "")
    if _ACCENT.search(unusual):
        text.substitute(_ACCENTED, lambda letter: unicodedata.normalize("NFC", letter))
    text.apply(
        (match.start(), match.end(), plain)
        for match in _NOT_PLAIN.finditer(text.text)
        if (plain := _plain(match[0])) != match[0]
    )
    has_foreign = _FOREIGN.search(_unusual_characters(text.text))
    if has_foreign and (edits := _undisguised_words(text.text)):
        text.apply(edits)
        warnings.append("Cyrillic or Greek look-alike letters were read as Latin ones")
    return warnings


def _unusual_characters(text: str) -> str:
    rest = text.encode(errors="surrogatepass").translate(None, _PLAIN_BYTES)
    return rest.decode(errors="surrogatepass")


@lru_cache(maxsize=4096)
def _plain(character: str) -> str:
    if character in _PLAIN:
        return _PLAIN[character]
    if "─" <= character <= "▟":  # Rules and frames drawn with characters.
        return " "
    parts = unicodedata.normalize("NFKC", character)
    # A few characters stand for whole phrases, and would let a text outgrow the size limit.
    return "".join(_PLAIN.get(part, part) for part in parts) if len(parts) <= 3 else character


def _undisguised_words(text: str) -> list[Edit]:
    """Latin spellings for words that hide look-alikes; real Russian or Greek gets none."""
    words = list(_WORD.finditer(text))
    latin = [_in_latin_letters(word[0]) for word in words]
    foreign = [bool(_FOREIGN.search(spelling)) for spelling in latin]
    if 2 * sum(foreign) > len(words):
        return []
    return [
        (*word.span(), latin[index])
        for index, word in enumerate(words)
        if latin[index] != word[0]
        and not foreign[index]
        # A word such as "а" or "сор" is Russian when its neighbour is.
        and (_LATIN.search(word[0]) or not any(foreign[max(index - 2, 0) : index + 3]))
    ]


def _in_latin_letters(word: str) -> str:
    return (word.translate(_SMALL_GREEK) if _SMALL_LATIN.search(word) else word).translate(
        _LOOK_ALIKES
    )
