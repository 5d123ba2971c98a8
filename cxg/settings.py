"""Reading a user's TOML file, such as a recipe or an experiment, into a pydantic model.

    class Corpus(Table):
        path: Located
        sample: int | None = None

    class Study(Table):
        corpus: list[Corpus]
        roles: Annotated[str, one_of("core", "all")] = "all"

    with settings(path, Study) as study:
        ...

Keys may be in any letter case, with - for _. A mistake is told in plain words, with its line.
"""

import os
import re
import tomllib
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Annotated, Any, TypeVar

from pydantic import (
    AfterValidator,
    BaseModel,
    BeforeValidator,
    ConfigDict,
    ValidationError,
    ValidationInfo,
    model_validator,
)

from cxg.errors import InputError, UsageError
from cxg.files import StrPath, read_lines

_KINDS = {
    "string_type": "a string",
    "path_type": "a string",
    "int_type": "a whole number",
    "float_type": "a number",
    "finite_number": "a finite number",
    "bool_type": "true or false",
    "list_type": "a list",
    "dict_type": "a table",
    "model_type": "a table",
    "greater_than": "more than {gt}",
    "greater_than_equal": "at least {ge:,}",
    "less_than": "less than {lt}",
    "less_than_equal": "at most {le:,}",
}


class Mistake(UsageError, ValueError):
    """A cause, and the keys that lead to its line: each stands on or after the one before."""

    def __init__(self, cause: str, *trail: str | int) -> None:
        super().__init__(cause)
        self.trail = trail


class Table(BaseModel):
    """A table of a TOML file. Its fields are the only keys, and no value changes its type."""

    model_config = ConfigDict(strict=True, frozen=True, allow_inf_nan=False, defer_build=True)

    @model_validator(mode="before")
    @classmethod
    def _plain_keys(cls, given: Any, info: ValidationInfo) -> Any:
        if not isinstance(given, dict):
            return given
        table = {}
        for written, value in given.items():
            key = written.lower().replace("-", "_")
            if key in table:
                raise Mistake(f"{key} is given twice", written)
            if key not in cls.model_fields:
                hint = f"choose from {', '.join(cls.model_fields)}"
                if info.context and key in info.context["top"].model_fields:
                    hint = f"{key} must stand above the first [table]"
                raise Mistake(f"unknown key {written!r}: {hint}", written)
            table[key] = value
        return table


Model = TypeVar("Model", bound=Table)


@contextmanager
def settings(path: StrPath, model: type[Model]) -> Iterator[Model]:
    """The file's values. A `UsageError` in the block, too, is told as a mistake in the file."""
    lines = [line for _, line in read_lines(path)]
    context = {"folder": Path(path).parent, "top": model}
    try:
        try:
            given = model.model_validate(tomllib.loads("".join(lines)), context=context)
        except tomllib.TOMLDecodeError as error:
            raise Mistake(f"not TOML: {error}") from None
        except ValidationError as error:
            raise _in_plain_words(error.errors()[0]) from None
        yield given
    except UsageError as error:
        raise InputError(str(error), path, _line(lines, getattr(error, "trail", ()))) from None


def choice(value: str, choices: Sequence[str], *trail: str) -> str:
    """The choice that `value` names, in any letter case. The trail's last key holds it.

    >>> choice("Core ", ["core", "all"], "roles")
    'core'
    """
    if value in choices:
        return value
    for each in choices:
        if each.lower() == value.strip().lower():
            return each
    raise Mistake(f"{trail[-1]} cannot be {value!r}: choose from {', '.join(choices)}", *trail)


def one_of(*choices: str) -> AfterValidator:
    """For `Annotated[str, ...]`: one of the choices, in any letter case."""
    return AfterValidator(lambda value, info: choice(value, choices, info.field_name))


def expanded(text: str, *trail: str) -> str:
    """The text with a leading ~ and its environment variables filled in."""
    for name in re.findall(r"\$\{?(\w+)", text):
        if not os.environ.get(name):
            raise Mistake(f"the environment variable {name} is not set", *trail)
    # A variable's relative path starts where the user stands, not at the file.
    if (start := re.match(r"\$\{?(\w+)\}?(?=/)", text)) and Path(os.environ[start[1]]).is_dir():
        text = os.path.abspath(os.environ[start[1]]) + text[start.end() :]
    return os.path.expanduser(os.path.expandvars(text.strip()))


def _located(value: Any, info: ValidationInfo) -> Any:
    if not isinstance(value, str):
        raise Mistake(f"{info.field_name} must be a string, not {value!r:.60}")
    return Path(info.context["folder"] if info.context else "", expanded(value))


Expanded = Annotated[str, AfterValidator(lambda text: expanded(text))]
"""A name or a path, which may hold ~ and environment variables."""

Located = Annotated[Path, BeforeValidator(_located)]
"""A path that may hold ~ and environment variables, and starts from the file's folder."""

Listed = BeforeValidator(lambda value: [value] if isinstance(value, str) else value)
"""For `Annotated[list[...], Listed]`: one string counts as a list of one."""


def _in_plain_words(error: Any) -> Mistake:
    trail, details = error["loc"], error.get("ctx", {})
    if isinstance(cause := details.get("error"), Exception):  # from one of our own validators
        return Mistake(str(cause), *trail, *getattr(cause, "trail", ()))
    if error["type"] == "missing":
        return Mistake(f"{_name(trail[:-1])} needs a {trail[-1]}", *trail[:-1])
    if error["type"] == "too_short":
        return Mistake(f"{_name(trail)} must be a list of one or more", *trail)
    if error["type"] not in _KINDS:
        return Mistake(f"{_name(trail)}: {error['msg']}", *trail)
    kind = _KINDS[error["type"]].format(**details)
    return Mistake(f"{_name(trail)} must be {kind}, not {error['input']!r:.60}", *trail)


def _name(trail: Sequence[str | int]) -> str:
    if not trail:
        return "the file"
    return f"each of {_name(trail[:-1])}" if isinstance(trail[-1], int) else trail[-1]


def _line(lines: list[str], trail: Sequence[str | int]) -> int | None:
    found: list[int] = []  # the lines that hold the latest key
    number = None
    for key in trail:
        if isinstance(key, int):  # the nth [[table]] of that name
            headers = [at for at in found if lines[at - 1].lstrip().startswith("[[")]
            number = headers[key] if key < len(headers) else number
            continue
        word = re.escape(key).replace("_", "[-_]")
        pattern = re.compile(rf"^([^#]*[\s.,{{\[\"'])?{word}[\"']?\s*[=.\]]", re.I)
        later = enumerate(lines[(number or 1) - 1 :], number or 1)
        found = [at for at, line in later if pattern.search(line)]
        number = found[0] if found else number
    return number
