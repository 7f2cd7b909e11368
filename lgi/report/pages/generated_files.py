"""Recognising lgi's files in the folders of a report that has no list of them."""

from pathlib import Path

from lgi.report.pages.pictures import INDEX, read_pictures

_TABLE_COMMENT = b"% Needs the packages array, booktabs and graphicx"
_FOOTER = b"Made by lgi "


def table_files(folder: Path) -> list[str]:
    """List the tables that lgi wrote. Their LaTeX and HTML hold their name, so a renamed copy counts as the user's."""
    stems = {
        path.stem for path in folder.glob("*.tex") if _holds(path, _TABLE_COMMENT, f"{{tab:{path.stem}}}".encode())
    }
    stems |= {
        path.stem for path in folder.glob("*.html") if _holds(path, f"<title>{path.stem}</title>\n<style>".encode())
    }
    names = [f"{stem}.{suffix}" for stem in stems for suffix in ("csv", "html", "md", "tex")]
    return [*names, "summary.csv"] if names else []


def figure_files(folder: Path) -> list[str]:
    try:
        pictures = [each for group in read_pictures(folder).values() for each in group if each.file]
    except (AttributeError, FileNotFoundError, TypeError, ValueError):  # There is no index, or it is not ours.
        return []
    names = [f"{each.file}.{suffix}" for each in pictures for suffix in ("png", "pdf")]
    names += [f"{each.file}.json" for each in pictures if each.has_slider]
    return [INDEX, *names, *(name for each in pictures for name in each.exports)]


def page_files(folder: Path) -> list[str]:
    if not any(_holds(folder / name, _FOOTER) for name in ("index.html", "report.md", "report.tex")):
        return []
    return ["index.html", "report.md", "report.tex", "report.pdf", "summary.txt"]


def compact_report_files(folder: Path) -> list[str]:
    names = figure_files(folder / "figures")
    names += [f"{name}.xz" for name in names if name.endswith(".json") and name != INDEX]  # The sliders' epochs.
    figures = [f"figures/{name}" for name in names]
    return ["README.md", "context.json", *figures] if _holds(folder / "README.md", _FOOTER) else figures


def _holds(path: Path, *marks: bytes) -> bool:
    return path.is_file() and all(mark in path.read_bytes() for mark in marks)
