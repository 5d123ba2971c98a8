"""PropBank frame files: each roleset's description, roles and links, and the words that evoke it.

Their example sentences quote dev and test sets, so they are never read.
"""

import logging
import lzma
import re
import tarfile
import zlib
from collections.abc import Iterable, Iterator
from pathlib import Path
from xml.etree import ElementTree

from cxg.errors import InputError
from cxg.files import StrPath, files_below
from cxg.frames import Roleset

log = logging.getLogger(__name__)

_CLASSES = {"v": "v", "n": "n", "j": "adj"}
_GERMAN = {  # all the glosses in another language that releases 3.1 and 3.4 have
    "sterben": "stop living",
    "kennen": "know",
    "kennenlernen": "get to know",
    "erwarten sich": "be on one's guard",
}
_GLOSS = re.compile(rf"^({'|'.join(_GERMAN)})(?=$|[;-])")


def load(path: StrPath) -> dict[str, Roleset]:
    """The rolesets in a folder of frame files, or in a tar archive of one.

    The releases hold a few malformed files, so each of those is skipped with a warning.
    """
    rolesets = {}
    homes: dict[str, str] = {}
    doubled = []
    for name, content in sorted(_xml_files(Path(path))):
        try:
            root = ElementTree.fromstring(content)
        except (ElementTree.ParseError, ValueError, LookupError) as error:
            log.warning("%s: skipped, since it is not well-formed XML: %s", name, error)
            continue
        for predicate in root.iter("predicate"):
            for element in predicate.iter("roleset"):
                stem, _, sense = element.get("id", "").strip().rpartition(".")
                if not stem:
                    continue
                roleset = f"{stem.lower()}.{sense.upper()}"
                if roleset in rolesets:
                    doubled.append(f"{roleset} ({homes[roleset]} and {Path(name).name})")
                rolesets[roleset], homes[roleset] = _roleset(element), Path(name).name
    if doubled:
        listed = ", ".join(doubled[:10]) + f" and {len(doubled) - 10} more" * (len(doubled) > 10)
        log.warning("%s: defined twice, so the later definition is used: %s", path, listed)
    if not rolesets:
        raise InputError("no PropBank frame files here", path)
    return rolesets


def load_all(paths: Iterable[StrPath]) -> dict[str, Roleset]:
    """A later roleset replaces an earlier one, whose VerbNet links stay if it has none."""
    rolesets: dict[str, Roleset] = {}
    for path in paths:
        for name, new in load(path).items():
            rolesets[name] = new._replace(verbnet=new.verbnet or rolesets.get(name, new).verbnet)
    return rolesets


def frame_file_paths(path: StrPath) -> list[Path]:
    """The files that `load` reads."""
    if not Path(path).is_dir():
        return [Path(path)]
    return [file for file in files_below(Path(path)) if file.suffix.lower() == ".xml"]


def _xml_files(path: Path) -> Iterator[tuple[str, bytes]]:
    try:
        for file in frame_file_paths(path):
            if file.suffix.lower() == ".xml":
                yield str(file), file.read_bytes()
                continue
            with tarfile.open(file) as archive:
                for member in archive:
                    if member.isfile() and member.name.lower().endswith(".xml"):
                        content = archive.extractfile(member)
                        yield f"{path}/{member.name}", content.read() if content else b""
    except (tarfile.TarError, EOFError, lzma.LZMAError, zlib.error) as error:
        raise InputError("neither a folder of frame files nor a whole tar archive", path) from error
    except OSError as error:
        raise InputError(error.strerror or str(error), path) from error


def _roleset(element: ElementTree.Element) -> Roleset:
    roles, functions = {}, {}
    for role in element.iterfind("roles/role"):
        number, function = role.get("n", "").upper(), role.get("f", "").upper()
        label = f"ARGM-{function}" if number == "M" else f"ARG{number}"
        roles[label], functions[label] = _description(role.get("descr", "")), function
    aliases = [
        ("_".join(alias.text.lower().split()), _CLASSES[alias.get("pos", "").lower()])
        for alias in element.iterfind("aliases/alias")
        if alias.text and alias.text.strip() and alias.get("pos", "").lower() in _CLASSES
    ]
    description = _description(element.get("name", ""))
    links = _links(element, "framenet"), _links(element, "verbnet")
    return Roleset(description, roles, functions, tuple(dict.fromkeys(aliases)), *links)


def _links(element: ElementTree.Element, resource: str) -> tuple[str, ...]:
    """The classes of a resource. Release 3.4 links a roleset and its roles, and 3.1 its aliases."""
    names = [
        link.get("class", "")
        for link in (*element.iter("lexlink"), *element.iter("rolelink"))
        if link.get("resource", "").lower() == resource and link.get("version") != "UNK"
    ]
    names += [alias.get(resource, "") for alias in element.iterfind("aliases/alias")]
    found = re.findall(r"[A-Za-z][\w.-]*", " ".join(names))
    if resource == "framenet":  # whose names start with a capital, though not in all the files
        found = [name[0].upper() + name[1:] for name in found]
    return tuple(dict.fromkeys(found))


def _description(text: str) -> str:
    """In English, and without the repeats that were left when frame files were merged.

    >>> _description("say, wish, say, wish, tell")
    'say, wish, tell'
    >>> _description("fail to release an egg fo fail to release an egg from an ovary")
    'fail to release an egg from an ovary'
    """
    text = _GLOSS.sub(lambda gloss: _GERMAN[gloss[0]], " ".join(text.split()))
    if restarts := re.match(r"((?:\S+ ){5}).*(?=\1)", text):  # the last attempt is the one meant
        text = text[restarts.end() :]
    return ", ".join(dict.fromkeys(text.split(", ")))
