"""A frameset as HTML, for notebooks: the sentence once for each frame, with its roles marked."""

from html import escape
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from cxg.frames import Frame, FrameSet

_COLOURS = {"V": "#ffd966", "ARG0": "#a9d3f5", "ARG1": "#b7e4b0", "ARG2": "#f7c1d9"}
_MODIFIER, _OTHER = "#e2e2e2", "#d5c6f2"
_MARK = "color:#111;padding:.15em .35em;border-radius:.3em;box-decoration-break:clone"
_LABEL = "font-size:.7em;font-weight:bold;margin-left:.4em"


def as_html(frameset: "FrameSet") -> str:
    """Inline styles and no script, so that it shows in an untrusted notebook too."""
    rows = [(frame.roleset, frame.description, _marked(frame, frameset.text)) for frame in frameset]
    nothing = f"refused: {frameset.error}" if frameset.error else "no frames"
    cells = "".join(
        f'<tr><th style="text-align:left" title="{escape(title or "")}">{escape(name)}</th>'
        f'<td style="text-align:left;line-height:2">{text}</td></tr>'
        for name, title, text in rows or [(nothing, None, escape(frameset.text))]
    )
    # These classes keep MathJax from taking what stands between two dollar signs for a formula.
    return f'<table class="cxg-frames tex2jax_ignore mathjax_ignore">{cells}</table>'


def _marked(frame: "Frame", text: str) -> str:
    marks = [("V", frame.predicate, frame.description)]
    marks += [(role.label, role.span, role.description) for role in frame.roles]
    html, end = "", 0
    for label, span, description in sorted(marks, key=lambda mark: mark[1].start):
        colour = _COLOURS.get(label.removeprefix("C-").removeprefix("R-"))
        colour = colour or (_MODIFIER if "ARGM" in label else _OTHER)
        html += (
            f"{escape(text[end : span.start_char])}"
            f'<mark style="background:{colour};{_MARK}" title="{escape(description or "")}">'
            f'{escape(span.text)}<span style="{_LABEL}">{escape(label)}</span></mark>'
        )
        end = max(end, span.end_char)
    return html + escape(text[end:])
