"""The rules that mask HTML, Markdown and footnote marks.

They meet a sentence at a time, in which a tag or an emphasis may be left open, and must say where
each mark stands. A Markdown parser does neither, so only its pattern of an HTML tag is used.
"""

import html
import re
from collections.abc import Iterable, Iterator

from markdown_it.common.html_blocks import block_names
from markdown_it.common.html_re import attribute

from cxg.english.masks import BREAK, END, HIDDEN, Found, blank, paragraph_break, rule, spelled

LONGEST_TAG = 5_000
LONGEST_SCRIPT = 1_000_000

_BLOCKS = {*block_names, "pre"}
_INLINE = re.compile(
    r"[abipqsu]|abbr|big|br|cite|code|del|em|font|img|ins|kbd|mark|small|span|strike|strong|su[bp]"
    r"|time|tt|wbr"
)
_NAME = r"(?P<name>[A-Za-z][A-Za-z0-9:-]*+)"
_UNREAD = r"<(?P<element>script|style)\b[^<>]*>"
_UNCLOSED = re.compile(
    rf"(?is)(?<!`)(?:{_UNREAD}(?!.*?</(?P=element))|(?P<comment><!--)(?!.*?-->)"
    r"|</?[a-z][a-z\d]*(?:\s[^<>]*)?$)"
)

_NUMBERS = r"\d{1,3}(?: ?[-–,;] ?\d{1,3})*"
_NOTE = (
    rf"\[(?:\^[\w-]+|(?:note |nb |n )?{_NUMBERS}|[a-z ]{{3,20}} needed|edit|[a-z ]{{3,20}}\?)\]"
    r"(?:\(#[^\s()]*\))?"
)
_LETTER_NOTE = rf"(?<=[.,;:!?\"”)\]{HIDDEN}])(?:\[(?:\d?[a-z]|[ivx]+)\]|(?<=[a-z]{{3}}\.)\(\d\))\B"
_PAGES = r"\s?:\s?\d+(?:[-–]\d+)?(?=\s+[A-Z]|\s*$)"  # mill.[4]: 12
_NOTES = rf"{_NOTE}(?:[-–, ]{{0,2}}{_NOTE})*(?:{_PAGES})?"
_RAISED = r"[⁰¹²³⁴-⁹]+(?:[,⁻˒][⁰¹²³⁴-⁹]+)*|[†‡]+"
_CITES = re.compile(r"(?i)\b(?:and|by|from|in|of|refs?\.?|see|to|with)$")
_NUMBERED = r"(?<!\bno\.)(?<!\bpp\.)(?<!\bch\.)(?<!\bvol\.)(?<!\bfig\.)(?<!approx\.)"

_TARGET = r"""\((?:[^\s()]|\([^\s()]*\))*+(?: +(?:"[^"\n]*"|'[^'\n]*'))?\)"""
_LABEL = r"(?:[^\[\]]|\[[^\[\]]*\]){0,500}+"
_EMPHASIS = r"(?:[*_]{1,3}+|\*\*_[*_]?+|[*_]\*\*_?+|~~)"
_OPENS = rf"(?<![\w*~/\\]){_EMPHASIS}(?=[^\w\s*]{{0,3}}[^\W_])"
_CLOSES = rf"(?:(?<=[^\W_])|(?<=[.,:;!?)\]\"'’”>%`+{HIDDEN}])(?<! :)){_EMPHASIS}(?![\w*~])"


def _tag(found: Found) -> str:
    """Angle brackets round anything else are text, as in <your name> and a<b and c>d."""
    tag, name = found[0], found["name"].lower()
    is_known = name in _BLOCKS or _INLINE.fullmatch(name)
    is_bare = len(tag.rstrip("> \t\r\n").split()) == 1
    if not ("=" in tag or tag.endswith("/>") or (is_bare and (is_known or "/" in tag))):
        opens = is_bare and f"</{found['name']}>" in found.string[found.end() :][:LONGEST_TAG]
        return HIDDEN * len(tag) if opens else tag
    if name == "br":  # before a small letter, it only wraps a line
        wraps = found.string[found.end() : found.end() + 5].lstrip()[:1].islower()
        return blank(found) if wraps else paragraph_break(found)
    return paragraph_break(found) if name in _BLOCKS else HIDDEN * len(tag)


def _entity(found: Found) -> str:
    entity = f"&{found['name']};"
    if (characters := html.unescape(entity)).endswith(";") and len(characters) > 1:
        return spelled("&", found.start("name") - found.start()) + entity[1:]
    return spelled(characters or " ", len(found[0]))


def _notes(found: Found) -> str:
    """A number that stands for a work is a word: "[4] shows it", "as in [4]"."""
    before = found.string[max(0, found.start() - 100) : found.start()].rstrip(HIDDEN)
    after = found.string[found.end() : found.end() + 2]
    starts = not before.strip() or (before[-1] in ".!?" and after[1:].islower())
    is_word = found[0][0] == " " and (starts or _CITES.search(before))
    ends = before.endswith((".", "!", "?")) and after[:1].isupper()
    return found[0] if is_word else (END if ends else HIDDEN).rjust(len(found[0]), HIDDEN)


def _emphasis(found: Found) -> str:
    before = found.string[max(0, found.start() - 100) : found.start()]
    is_star = found[0] == "*" and re.match(r"[\dA-Z]", before[-1:])  # a 5* hotel
    return found[0] if is_star and not re.search(r"(?<!\w)\*\S", before) else HIDDEN * len(found[0])


def _heading(found: Found) -> str:
    title = re.sub(r" #+\s*$", blank, found["title"])
    opening = BREAK.ljust(found.start("title") - found.start())
    return (opening + title).ljust(len(found[0]), BREAK)


def _cells(found: Found) -> str:
    is_ruling = not found[0].strip(" \t\r|:-")
    return paragraph_break(found) if is_ruling else found[0].replace("|", BREAK)


HTML = (
    rule("<", rf"(?is)(?<!`){_UNREAD}(?:(?!<(?P=element)).)*?</(?P=element)\s*>", paragraph_break),
    rule("<", r"(?s)<!--(?:(?!<!--).)*?-->|<(?:!(?i:doctype)|\?xml)[^<>]*>", blank),
    rule("<", r"(?i)(?<!`)<(?P<tag>del|strike)(?: [^<>]*)?>[^<]{0,2000}+</(?P=tag)>"),
    rule("<", r"(?i)<sup\b[^<>]*>(?:<[^<>]*>)*(?:\[|&#91;).{1,400}?</sup>"),
    rule("<", rf"(?i)(?<=[a-z]{{3}}|..[.,\"”)])<sup>{_NUMBERS}</sup>"),
    rule("<", rf"(?<!`)</?{_NAME}{attribute}*\s*/?>", _tag),
    rule("&", rf"&lt;/?{_NAME}(?:\s(?:(?!&lt;).){{0,500}}?)?/?&gt;", _tag),
    rule("&", r"&(?:amp;)*(?P<name>#\d{1,7}|#[xX][\da-fA-F]{1,6}|[A-Za-z]\w{1,30});", _entity),
    rule("[", r"(?i)\[(?P<tag>[biu]|url)(?:=[^\s\]]*)?\](?P<kept>[^\[]*)\[/(?P=tag)\]"),
)
MARKDOWN_LINES = (
    rule(">", r"(?m)^ {0,3}(?:>(?:[ \t]+|(?=[>A-Za-z\r\n])))+", blank),
    rule("|", r"(?m)^ {0,3}\|.*\|[ \t\r]*$", _cells),
    rule("#", r"(?m)^ {0,3}(?:#{2,6}|#(?! of ))[ \t]+(?P<title>\S[^\n]*)\n?", _heading),
    rule("`~", r"(?m)^ {0,3}(?:```|~~~)[\w+-]*[ \t\r]*$", paragraph_break),
    rule("[", r"(?m)^ {0,3}\[(?:\^[\w-]+\]:|[^\[\]\n]+\]: +<?(?:\w+://|[/#]).*)", paragraph_break),
)
FOOTNOTES = (
    rule("[", rf"(?<!\w)(?!{_NOTE}|\[.\])\[(?P<kept>{_LABEL})\]\[[\w -]*\]"),  # a link, and no note
    rule("[(", rf"(?:(?<=\S) ?{_NOTES}|{_LETTER_NOTE})(?!\()", _notes),
    rule("⁰¹²³⁴⁵⁶⁷⁸⁹†‡", rf"(?<=[a-z]{{3}}|.\D[.,;:!?\"”)])(?:{_RAISED})(?!\w)"),
    rule("123456789", rf"(?<=[a-z]{{2}}\.|[a-z]\.[\"”]){_NUMBERED}{_NUMBERS}(?=\s+[A-Z]|\s*$)"),
)
MARKDOWN = (
    rule("!", rf"!\[{_LABEL}\]{_TARGET}"),
    rule("]", rf"\[(?P<kept>{_LABEL})\]{_TARGET}"),
    rule("]", rf"\](?=\((?:https?:|[/#])){_TARGET}"),  # of a link that began in the last sentence
    rule("*", r"(?<!\*)(?P<stars>\*\*?)(?P<kept>[^\W\d_]{2,})(?P=stars)(?!\*)"),
    rule("~", r"(?<![\w~\\])~~(?=\w)[^~]{1,2000}+(?<!\s)~~(?![\w~])"),  # struck out, so unsaid
    rule("*_~", f"{_OPENS}|{_CLOSES}", _emphasis),
    rule("`", r"(?<![\w`])`(?P<kept>[^\s`](?:[^`]{0,200}[^\s`])?)`(?!`)"),
    rule("\\", r"\\(?=[*_#\[\]().!'\"$&<>~`+-])"),
)


def whole_markup(lines: Iterable[str]) -> Iterator[str]:
    """The lines, with those joined that a tag, a comment or a script runs through."""
    held, awaited, room = list[str](), "", 0
    for line in lines:
        held.append(line)
        room -= len(line)
        closed = line.lower().find(awaited) if awaited else 0
        if closed < 0 < room:
            continue
        if "<" not in line or not (opened := _UNCLOSED.search(line, max(closed, 0))):
            yield "".join(held)
            held, awaited = [], ""
        elif opened["element"]:
            awaited, room = f"</{opened['element'].lower()}", LONGEST_SCRIPT
        else:
            awaited, room = ("-->", LONGEST_SCRIPT) if opened["comment"] else (">", LONGEST_TAG)
    yield "".join(held)
