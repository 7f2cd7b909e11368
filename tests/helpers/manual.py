"""The manual's pages, and the examples in them."""

import re
import shlex
from pathlib import Path

ROOT = Path(__file__).parents[2]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]
# The Python blocks of these pages build on each other.
NOTEBOOKS = {name: ROOT / f"docs/tutorials/{name}.md" for name in ("label-cells", "results-in-python")}


def name_of(page):
    return page.relative_to(ROOT).as_posix()


def blocks(page, language):
    return re.findall(rf"^ *```{language}\n(.*?)^ *```", page.read_text(), re.DOTALL | re.MULTILINE)


def program_of(page):
    return "\n".join(blocks(page, "python"))


def commands(page):
    """Each line of the page's shell examples, as its words."""
    lines = [line for block in blocks(page, "bash") for line in block.replace("\\\n", " ").splitlines()]
    return [words for line in lines for part in line.split(" && ") if (words := shlex.split(part, comments=True))]
