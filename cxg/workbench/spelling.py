"""What a user may have meant by a role, a roleset or a word that finds nothing."""

import re
from collections.abc import Collection
from difflib import get_close_matches

from cxg.workbench.meanings import SHARED_ROLES
from cxg.workbench.mending import mended

PROPBANK_ROLES = (*(f"ARG{number}" for number in range(7)), *SHARED_ROLES)
_MODIFIERS = [label for label in SHARED_ROLES if label.startswith("ARGM-")]


def is_propbank_role(label: str) -> bool:
    """Whether PropBank has the label, perhaps as a continuation or a reference."""
    base = re.sub("^(?:[CR]-)+|(?<=\\d)-DSP$", "", label)
    return label in PROPBANK_ROLES or base in (*PROPBANK_ROLES, "ARG", "ARGM")


def role_meant(text: str, labels: Collection[str] = ()) -> str | None:
    """The nearest role among PropBank's and these, in a pattern's lower case.

    >>> [role_meant(text) for text in ("agr2", "argo", "argm-temp", "argm-time", "tmp", "banana")]
    ['arg2', 'arg0', 'argm-tmp', 'argm-tmp', 'argm-tmp', None]
    """
    spellings = {f"argm-{SHARED_ROLES[label]}": label for label in _MODIFIERS}
    spellings |= {label.removeprefix("ARGM-").lower(): label for label in _MODIFIERS}
    spellings |= {label.lower(): label for label in (*PROPBANK_ROLES, *labels)}
    close = get_close_matches(mended(text.lower()), spellings, 1, 0.7)
    return spellings[close[0]].lower() if close else None


def mistyped_role(word: str) -> str | None:
    """The role meant by something that reads as a lemma, but is spelled as none is.

    >>> mistyped_role("agr2"), mistyped_role("arm")
    ('arg2', None)
    """
    is_code = f"ARGM-{word.upper()}" in SHARED_ROLES or re.fullmatch(r"[^.*]*[\d-][^.*]*", word)
    return role_meant(word) if is_code else None


def padded(roleset: str) -> str:
    """
    >>> padded("give.1"), padded("give.001"), padded("give.o1"), padded("give")
    ('give.01', 'give.01', 'give.01', 'give')
    """
    return re.sub(r"(?<=\D\.)[0o]*(\d{1,2})$", lambda sense: sense[1].zfill(2), roleset)


def lemmas_of(word: str) -> list[str]:
    """The other words that this is a form of. A particle, a sense or a class stays on.

    >>> lemmas_of("saw"), lemmas_of("gave_up(v)")
    (['see'], ['give_up(v)'])
    """
    import lemminflect

    form = re.split(r"[_.(]", word)[0]
    lemmas = {lemma for found in lemminflect.getAllLemmas(form).values() for lemma in found}
    return [lemma + word.removeprefix(form) for lemma in sorted(lemmas - {form})]


def did_you_mean(meant: str | None) -> str:
    """The end of a message, if there is anything to suggest."""
    return f": did you mean {meant}?" if meant else ""
