"""Write api.md from the docstrings: python docs/reference.py"""

import ast
import inspect
from importlib import import_module
from pathlib import Path
from textwrap import dedent

PAGE = Path(__file__).with_name("api.md")
MODULES = {  # with the names to show, if not those of `__all__`
    "cxg": (),
    "cxg.interop": (),
    "cxg.events": (),
    "cxg.fcg.units": ("Unit", "InitialStructure"),
    "cxg.fcg.match": ("match",),
    "cxg.fcg.merge": ("merge",),
    "cxg.fcg.plain": ("apply", "explore", "Application"),
    "cxg.grammar.text": ("load",),
}


def entry(node, prefix=""):
    """The list item for a function or class, and those for its public members."""
    call = ""
    if isinstance(node, ast.FunctionDef):
        decorators = ast.unparse(node.decorator_list)
        arguments = ast.unparse(node.args).removeprefix("self").removeprefix("cls").lstrip(", ")
        call = "" if "property" in decorators else f"({arguments})"
        call += f" -> {ast.unparse(node.returns)}"
    summary = (ast.get_docstring(node) or "").split(">>>")[0]
    yield f"{'  ' * bool(prefix)}- `{prefix}{node.name}{call}`: {' '.join(summary.split())}"
    if isinstance(node, ast.ClassDef):
        names = [each.target.id for each in node.body if isinstance(each, ast.AnnAssign)]
        if fields := [f"`{name}`" for name in names if not name.startswith("_")]:
            yield f"  - Fields: {', '.join(fields)}."
        for member in node.body:
            if isinstance(member, ast.FunctionDef) and not member.name.startswith("_"):
                yield from entry(member, f"{node.name}.")


def page():
    """The whole reference, as Markdown."""
    lines = ["# API reference", "", "Generated from the docstrings by `python docs/reference.py`."]
    for name, shown in MODULES.items():
        module = import_module(name)
        lines += ["", f"## `{name}`", "", module.__doc__.splitlines()[0], ""]
        for public in shown or module.__all__:
            lines += entry(ast.parse(dedent(inspect.getsource(getattr(module, public)))).body[0])
    return "\n".join(lines) + "\n"


if __name__ == "__main__":
    PAGE.write_text(page(), encoding="utf-8")
