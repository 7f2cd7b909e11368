"""A report's short form as plain text for a terminal."""

import re
import textwrap

from lgi.report.pages.blocks import Bullets, Chart, Document, Line, Panel, Paragraph

_WIDTH = 100


def terminal_summary(document: Document) -> str:
    parts = []
    for block in document.sections[0].blocks:
        if isinstance(block, Paragraph) and not block.aside:
            parts.append(_wrapped(block.text))
        elif isinstance(block, Bullets):
            parts.append("\n".join(_wrapped(f"- {line}", "  ") for line in block.lines))
        elif isinstance(block, Chart):
            parts += map(_panel_text, block.panels)
    return "Findings\n" + "\n\n".join(parts) + "\n"


def _panel_text(panel: Panel) -> str:
    """Set a chart's lines in columns: their words, their numbers and their verdicts."""
    rows = [line for line in panel.lines if not line.is_heading]
    numbers, verdicts = max(len(line.text) for line in rows), max(len(line.verdict) for line in rows)
    words = min(max(len(_label(line)) for line in rows), _WIDTH - numbers - verdicts - 6)
    texts = [_wrapped(f"{panel.title}. {panel.axis.title}, with its 95 % interval:")] if panel.title else []
    for line in panel.lines:
        if line.is_heading:
            texts.append(f"{line.label}:")
            continue
        first, *rest = textwrap.wrap(_label(line), words, subsequent_indent="   ", break_on_hyphens=False)
        texts += [f"  {first:{words}}  {line.text:{numbers}}  {line.verdict}".rstrip(), *(f"  {each}" for each in rest)]
    return "\n".join(texts)


def _label(line: Line) -> str:
    return _plain(f"{line.label}: {line.note}" if line.note else line.label)


def _wrapped(text: str, indent: str = "") -> str:
    return textwrap.fill(_plain(text), _WIDTH, subsequent_indent=indent, break_on_hyphens=False)


def _plain(text: str) -> str:
    """Replace control characters, so that those in a user's names do not reach the terminal."""
    return re.sub(r"[\x00-\x1f\x7f-\x9f]", " ", text)
