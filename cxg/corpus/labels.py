"""PropBank's two spellings of a role, ARG0 and A0. Other inventories' labels stay as they are."""

import re
from functools import lru_cache

_LABEL = re.compile(r"((?:[CR]-)*)A(?:RG)?((?:\d|A)(?:-\w+)?|M(?:-\w+)?)", re.IGNORECASE)
MODIFIERS = "ADJ ADV CAU COM CXN DIR DIS DSP EXT GOL LOC LVB MNR MOD NEG PNC PRD PRP PRR REC TMP"
_PROPBANK = re.compile(
    rf"(?:C-)?V|(?:[CR]-)*ARG(?:[\dA](?:-DSP)?|M-(?:{'|'.join(MODIFIERS.split())}))"
)
PROPBANK_FEATURE = r"(?:[cr]-)*(?:v|arg[\dam](?:-\w+)?)"
_ROLESET = re.compile(r"(.+)\.(\d+|[a-z]{2})", re.IGNORECASE)


@lru_cache(maxsize=10_000)
def long_label(label: str) -> str:
    """The spelling of our records.

    >>> [long_label(label) for label in ("A0", "r-am-tmp", "Agent")]
    ['ARG0', 'R-ARGM-TMP', 'Agent']
    """
    match = _LABEL.fullmatch(label)
    return f"{match[1]}ARG{match[2]}".upper() if match else label


def short_label(label: str) -> str:
    """The spelling of the CoNLL-2005 and CoNLL-2009 shared tasks.

    >>> short_label("C-ARG1")
    'C-A1'
    """
    match = _LABEL.fullmatch(label)
    return f"{match[1]}A{match[2]}".upper() if match else label


def is_propbank_label(label: str) -> bool:
    """Whether PropBank has this label, in its long spelling.

    >>> is_propbank_label("R-ARGM-TMP"), is_propbank_label("ARGM-TEMP")
    (True, False)
    """
    return bool(_PROPBANK.fullmatch(label))


@lru_cache(maxsize=10_000)
def role_feature(label: str) -> str:
    """The feature under which a word has a role. No inventory's label may hide another feature.

    >>> role_feature("ARGM-TMP"), role_feature("Content")
    ('argm-tmp', 'arg-content')
    """
    name = label.lower()
    return name if re.fullmatch(PROPBANK_FEATURE, name) else "arg-" + re.sub(r"[^\w-]", "_", name)


def roleset_name(name: str) -> str:
    """A roleset in PropBank's letter case, if it has a sense.

    >>> [roleset_name(name) for name in ("Make.lv", "Commerce_sell")]
    ['make.LV', 'Commerce_sell']
    """
    match = _ROLESET.fullmatch(name)
    return f"{match[1].lower()}.{match[2].upper()}" if match else name


def verbnet_numbers(name: str) -> list[str]:
    """The number of a VerbNet class, after those of the classes above it.

    >>> verbnet_numbers("obtain-13.5.2-1")
    ['13', '13.5', '13.5.2', '13.5.2-1']
    """
    number = name.partition("-")[2]
    return [number[: digits.end()] for digits in re.finditer(r"\d+", number)]
