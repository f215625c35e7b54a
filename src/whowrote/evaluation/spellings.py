"""Other ways to spell an English word: the British one, and the wrong ones."""

import re
from functools import lru_cache

# Each rule is a pattern in a lower-case word, and what takes its place.
_SLIPS = [
    (r"(?<=[aeiou])([bcdfglmnprst])\1(?=[aeiouy])", r"\1"),  # A double letter made single,
    (r"(?<=[aeiou])([cmst])(?=[aeiou]\w\w)", r"\1\1"),  # and a single one made double.
    (r"(?<=\w)ie(?=[^aeiousd])", "ei"),
    (r"(?<=\w)ei(?=\w)", "ie"),
    (r"(?<=\w{4})e(?=n(?:ce|cy|t|tly)$)", "a"),
    (r"(?<=\w{4})a(?=n(?:ce|cy|t|tly)$)", "e"),
    (r"(?<=\w{3})a(?=bl[ey]$)", "i"),
    (r"(?<=\w{3})i(?=bl[ey]$)", "a"),
    (r"(?<=\w{3})e(?=(?:ly|ment)$)", ""),
    (r"(?<=\w\w)e(?=r(?:al|ence|ent|est|ate))", ""),  # A vowel that is not heard.
    (r"(?<=\w\w)ful$", "full"),
    (r"(?<=\w{4})ary$", "ery"),
    (r"(?<=\w\w)au", "ua"),
    (r"ght", "hgt"),
]
_SHORTEST_MISSPELLED = 5

_VERB_ENDINGS = "(?:e|es|ed|er|ers|ing|able|ation|ations|ational)$"
_BRITISH = [
    (rf"(?<=\w\w[^aeiou])(?<!caps)(?<!down.)(?<!over.)(?<!res)iz(?={_VERB_ENDINGS})", "is"),
    (rf"(?<=ly)z(?={_VERB_ENDINGS})", "s"),
    (
        "(arm|behavi|cand|col|endeav|fav|flav|harb|hon|hum|lab|neighb|^od|rig|rum|sav|splend"
        "|tum|vap|vig)or(?=(?:s|ed|ing|al|ally|able|ably|ful|fully|less|ite|ites|hoods?|y)?$)",
        r"\1our",
    ),
    (r"^(calib|cent|fib|lit|meag|somb|spect|theat|(?:kilo|centi|milli)?met)er(?=s?$)", r"\1re"),
    (r"^center(?=ed$|ing$)", "centr"),
    (
        "(cancel|channel|counsel|fuel|label|level|marvel|model|quarrel|rival|signal|total|travel)"
        "(?=(?:ed|ing|ers?|ors?|ous)$)",
        r"\1l",
    ),
    (r"^(def|off|pret)ense(?=s?$|less$)", r"\1ence"),
    (r"^(ana|cata|dia)log(?=s?$)", r"\1logue"),
    (r"^(distil|enrol|fulfil|instil)l(?=(?:s|ment)?$)", r"\1"),
    (r"^(skil|wil)l(?=ful)", r"\1"),
    (r"^(an|arch|gyn|leuk|orthop|p)e(?=mi[ac]$|sthe|olog|colog|dic|diatr)", r"\1ae"),
    (r"^program(?=s?$)", "programme"),
    (r"^practic(?=ed$|ing$)", "practis"),
    (r"^skeptic", "sceptic"),
    (r"^artifact", "artefact"),
    (r"^maneuver(?=s?$)", "manoeuvre"),
    (r"^mold", "mould"),
    (r"^plow", "plough"),
    (r"^gray(?=(?:s|ed|ing|ish)?$)", "grey"),
    (r"^mom(?=s?$)", "mum"),
    (r"^aging$", "ageing"),
    (r"^airplane", "aeroplane"),
    (r"^aluminum$", "aluminium"),
    (r"^cozy$", "cosy"),
    (r"^jewelry$", "jewellery"),
    (r"^pajamas$", "pyjamas"),
    (r"^sulfur", "sulphur"),
]


@lru_cache(maxsize=65536)
def misspellings(word: str) -> tuple[str, ...]:
    """The word with one common slip each; none for most short words."""
    if len(word) < _SHORTEST_MISSPELLED:
        return ()
    slips = (re.sub(pattern, slip, word, count=1) for pattern, slip in _SLIPS)
    return tuple(slip for slip in slips if slip != word)


@lru_cache(maxsize=65536)
def british(word: str) -> str:
    spelled = word.lower()
    for pattern, replacement in _BRITISH:
        spelled = re.sub(pattern, replacement, spelled)
    if spelled == word.lower():
        return word
    return spelled.upper() if word.isupper() else word[0] + spelled[1:]
