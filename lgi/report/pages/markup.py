"""Templates for each format, in which every value is escaped so that it stays text."""

import re
from functools import cache
from typing import Any

from jinja2 import Environment, FileSystemLoader, StrictUndefined

from lgi.report.pages.blocks import TONE_COLORS, Table
from lgi.report.tables.pieces import pieces, printed_pieces, prose_widths
from lgi.yaml_files import WORKFLOW_ROOT

# LaTeX is full of braces, so its templates cannot use Jinja's usual delimiters.
_LATEX_DELIMITERS: dict[str, Any] = {
    "block_start_string": "<%",
    "block_end_string": "%>",
    "variable_start_string": "<<",
    "variable_end_string": ">>",
    "comment_start_string": "<#",
    "comment_end_string": "#>",
}
_GREEK = "αβγδεζηθικλμνξπρστυφχψωΓΔΘΛΞΠΣΦΨΩ"
_GREEK_NAMES = (
    "alpha beta gamma delta epsilon zeta eta theta iota kappa lambda mu nu xi pi rho sigma tau upsilon phi chi psi "
    "omega Gamma Delta Theta Lambda Xi Pi Sigma Phi Psi Omega"
)
_LATEX = str.maketrans(
    {
        **{special: f"\\{special}" for special in "#$%&_{}"},
        **{"\\": r"\textbackslash{}", "^": r"\textasciicircum{}", "~": r"\textasciitilde{}", "|": r"\textbar{}"},
        **{"<": r"\textless{}", ">": r"\textgreater{}", "[": "{[}", "]": "{]}", "*": "{*}", "-": "{-}", "`": "{`}"},
        **{"±": r"$\pm$", "−": "$-$", "×": r"$\times$", "→": r"$\to$", "≤": r"$\le$", "≥": r"$\ge$", "·": r"$\cdot$"},
        **{"₀": "$_0$", "³": "$^3$", "²": "$^2$", "…": r"\dots{}"},
        **{"“": "{``}", "”": "{''}", "‘": "{`}", "’": "{'}", "–": "{--}", "—": "{---}"},
        **{letter: f"$\\{name}$" for letter, name in zip(_GREEK, _GREEK_NAMES.split(), strict=True)},
        **{"†": r"\dag{}", "‡": r"\ddag{}", "§": r"\S{}", "¶": r"\P{}"},
        **dict.fromkeys(map(chr, [*range(32), 127]), " "),
    }
)


def latex(text: object) -> str:
    return str(text).translate(_LATEX)


def markdown(text: object) -> str:
    escaped = re.sub(r"[\\`*_\[\]<>|#&$~]|^[-+=]", r"\\\g<0>", " ".join(str(text).split()))
    return re.sub(r"^(\d+)([.)]) ", r"\1\\\2 ", escaped)


@cache
def templates(suffix: str) -> Environment:
    """Return the Jinja environment for the templates of one format: html, md or tex."""
    environment = Environment(
        **(_LATEX_DELIMITERS if suffix == "tex" else {}),
        loader=FileSystemLoader(WORKFLOW_ROOT / "reports" / "templates"),
        autoescape=suffix == "html",
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters |= {"tex": latex, "md": markdown, "kind": lambda block: type(block).__name__.lower()}
    environment.filters |= {"pieces": pieces, "printed_pieces": printed_pieces, "prose_widths": prose_widths}
    environment.globals["tone_colors"] = TONE_COLORS
    return environment


def render_table(table: Table, suffix: str) -> str:
    """Render a table as a file of its own, which has no headings to link to."""
    return templates(suffix).get_template(f"table.{suffix}").render(table=table, targets={})
