"""`python docs/write_results.py` fills the manual's tables of results from the recorded reports and timings."""

import re
from pathlib import Path

import pandas as pd

ROOT = Path(__file__).parents[1]
_PLACE = re.compile(r"(<!-- results: (.+?) -->\n).*?(?=<!-- end -->)", re.DOTALL)
_NINE_GRAPHS = ["Texas", "Wisconsin", "Squirrel", "Chameleon", "Cora", "CiteSeer", "PubMed", "CS", "Physics"]
_LATENT_MODELS = ["dDGM, best single space", "dDGM, best product", "dDGM-E, 12 dimensions"]
_BASELINES = ["MLP", "MLP, tuned", "GCN", "GCN, tuned"]
_LAYERS = ["LatentConv", "FixedKNN", "EdgeConv", "GravNet", "RewardConv", "VirtualNode", "DeepSets"]


def pages() -> dict[Path, str]:
    """Fill each marker, such as `<!-- results: claims rivals 4 5 -->`, which names a function and its arguments."""

    def filled(place: re.Match[str]) -> str:
        name, *arguments = place[2].split()
        makers = {each.__name__: each for each in (nine_graphs, sets, claims, times, features)}
        return place[1] + makers[name](*arguments)

    paths = [ROOT / "README.md", *(ROOT / "docs").glob("*.md")]
    return {path: _PLACE.sub(filled, path.read_text(encoding="utf-8")) for path in paths}


def nine_graphs() -> str:
    """Tabulate the main models' mean scores on the paper's graphs, with the highest of each column in bold."""
    return _with_best_in_bold(_mean_scores("overnight").loc[_LATENT_MODELS + _BASELINES, _NINE_GRAPHS])


def sets() -> str:
    """Tabulate the layers' mean scores on the sets of points, with the highest of each column in bold."""
    scores = _mean_scores("layer").loc[_LAYERS].filter(regex="accuracy|R²").dropna(axis="columns")
    return _with_best_in_bold(scores.rename(columns=lambda title: title.partition("<br>")[0]))


def claims(study: str, *numbers: str) -> str:
    """Tabulate some of a study's claims, with the difference and the verdict of each check."""
    statements = dict(re.findall(r"^### Claim (\d+): (.*)", _report(study), re.MULTILINE))
    checks = dict(zip(statements, _report_tables(study, "Check"), strict=True))

    def line(name: str, verdict: str, *others: str) -> str:
        check = re.match(r"\(\w\) (.*?)(?: against .*)?$", name)
        label = check[1].replace("*", r"\*") + ": " if check else ""
        return f"{label}{others[-1]}, {verdict}"

    rows = [[statements[each], "<br>".join(line(*row) for row in checks[each][1:])] for each in numbers]
    return _markdown(["Claim", "Difference in points, and verdict"], rows, "---")


def times(study: str, timing: str, *methods: str) -> str:
    """Tabulate one timing's medians in milliseconds, to two digits. `timing` is its name, with _ for a space."""
    cases = pd.read_csv(ROOT / f"results/recorded/{study}.timings.csv").dropna(subset="seconds")
    cases = cases[(cases["timing"] == timing.replace("_", " ")) & (cases["data"] != "clustered")]
    names = cases["data"] + cases["nodes"].map(lambda nodes: f", {nodes:,.0f} nodes" if nodes > 0 else "")
    shown = (1000 * cases["seconds"]).map(_two_digits)
    table = shown.set_axis([names, cases["method"]]).unstack().reindex(names.unique())[list(methods)].fillna("–")
    return _markdown(["Data", *(f"`{each}`" for each in methods)], table.reset_index().to_numpy().tolist(), "--:")


def features(*names: str) -> str:
    """Tabulate lgi's times for some features of the benchmark, and its speed as a multiple of the fastest peer's."""
    cases = pd.read_csv(ROOT / "results/recorded/speed.timings.csv").query("method == 'lgi' and data in @names")
    forms = {"nodes": "{:,.0f}".format, "seconds": lambda each: _two_digits(1000 * each)}
    forms["speed_up_over_peer"] = lambda each: f"{_two_digits(each)}×"
    rows = [
        [f"`{name}`", *(_by_size(sizes[column].map(form, na_action="ignore")) for column, form in forms.items())]
        for name, sizes in cases.dropna(subset="seconds").groupby("data", sort=False)
    ]
    return _markdown(["Feature", "Nodes", "Milliseconds", "Speed against the fastest peer"], rows, "--:")


def _by_size(texts: pd.Series) -> str:
    return "–" if texts.isna().all() else " / ".join(texts.fillna("–"))


def _mean_scores(study: str) -> pd.DataFrame:
    """Read the first mean score that a recorded report gives for each model and dataset, as text."""
    cells: dict[str, dict[str, str]] = {}
    for header, *rows in _report_tables(study, "Model"):
        for model, *texts in rows:
            for dataset, text in zip(header[1:], texts, strict=True):
                if score := re.search(r"\d+\.\d+", text):
                    cells.setdefault(dataset, {}).setdefault(re.sub(r"GCN-dDGM\*?", "dDGM", model), score[0])
    return pd.DataFrame(cells)


def _with_best_in_bold(scores: pd.DataFrame) -> str:
    scores = scores.mask(scores.astype(float) == scores.astype(float).max(), "**" + scores + "**")
    return _markdown(["Model", *scores.columns], scores.reset_index().to_numpy().tolist(), "--:")


def _two_digits(number: float) -> str:
    return f"{float(f'{number:.2g}'):,.10g}"


def _report(study: str) -> str:
    """Read a recorded report, without its small print, its escapes and the rules of its tables."""
    report = (ROOT / f"reports/recorded/{study}/README.md").read_text(encoding="utf-8")
    return re.sub(r"<br><sub>.*?</sub>|\\|^\|---.*\n", "", report, flags=re.MULTILINE)


def _report_tables(study: str, corner: str) -> list[list[list[str]]]:
    """Read the tables of a recorded report whose first cell is `corner`, as rows of texts."""
    tables = re.findall(rf"^\| {corner} \|.*(?:\n\|.*)+", _report(study), re.MULTILINE)
    return [[[cell.strip() for cell in line.split("|")[1:-1]] for line in table.split("\n")] for table in tables]


def _markdown(header: list[str], rows: list[list[str]], alignment: str) -> str:
    first, *others = (f"| {' | '.join(row)} |\n" for row in [header, *rows])
    return "".join([first, "|---|" + f"{alignment}|" * (len(header) - 1) + "\n", *others])


if __name__ == "__main__":
    for path, text in pages().items():
        path.write_text(text, encoding="utf-8")
