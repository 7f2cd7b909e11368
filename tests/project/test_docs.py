"""The manual agrees with the product. test_manual_commands.py runs its commands."""

import re
import runpy
import shutil
import textwrap

import pytest
from manual import NOTEBOOKS, PAGES, ROOT, blocks, commands, name_of
from ruamel.yaml import YAML

from lgi.cli.main import make_parser
from lgi.cli.run_arguments import parse
from lgi.pipeline.study.config import load_config
from lgi.pipeline.study.plan import load_study
from lgi.yaml_files import schema

EXAMPLES = [
    textwrap.dedent(code) for page in PAGES if page not in NOTEBOOKS.values() for code in blocks(page, "python")
]


@pytest.mark.parametrize("code", EXAMPLES, ids=range(len(EXAMPLES)))
def test_examples_run(code, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    exec(code, {})


def anchors(page):
    headings = re.findall(r"^#+ (.*)", re.sub(r"```.*?```", "", page.read_text(), flags=re.DOTALL), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", PAGES, ids=name_of)
def test_links_lead_somewhere(page):
    for path, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", page.read_text()):
        target = page.parent / path if path else page
        assert target.exists()
        assert not anchor or anchor in anchors(target), path


def test_the_contents_list_every_page():
    contents = (ROOT / "docs" / "README.md").read_text()
    names = [name_of(page).removeprefix("docs/") for page in PAGES if page.name != "README.md"]
    assert [name for name in names if f"({name})" not in contents] == []


def test_the_reference_follows_from_the_code():
    for name, text in runpy.run_path(str(ROOT / "docs" / "write_reference.py"))["pages"]().items():
        assert (ROOT / "docs" / name).read_text() == text, "run: python docs/write_reference.py"


def test_the_tables_of_results_follow_from_the_records():
    for path, text in runpy.run_path(str(ROOT / "docs" / "write_results.py"))["pages"]().items():
        assert path.read_text() == text, "run: python docs/write_results.py"


def test_the_tutorial_quotes_its_study_file():
    assert blocks(ROOT / "docs/tutorials/compare-your-model.md", "yaml") == [
        (ROOT / "docs/examples/mine.yaml").read_text()
    ]


@pytest.mark.parametrize("page", [page for page in PAGES if commands(page)], ids=name_of)
def test_commands_name_only_what_exists(page, tmp_path, monkeypatch):
    """This also covers the commands that need a cluster, a GPU or hours."""
    monkeypatch.chdir(tmp_path)
    (tmp_path / "docs").symlink_to(ROOT / "docs")
    for name in ("mine", "first", "wines"):
        (tmp_path / f"{name}.yaml").write_text("experiments: {main: {datasets: wine, models: MLP}}")
    for program, *words in commands(page):
        if program == "make":
            assert re.search(rf"^{words[0]}:", (ROOT / "Makefile").read_text(), re.MULTILINE)
        elif program == "snakemake" or (program, *words[:1]) == ("lgi", "run"):
            profile = words.index("--profile") if "--profile" in words else len(words)
            del words[profile : profile + 2]
            options = parse([word for word in words if word not in ("run", "--resume", "--verbose")])[1]
            load_study(
                load_config(
                    dict(pair.split("=") for pair in options.config or [] if "study=" in pair), tmp_path
                ).study_path
            )
        elif program == "lgi" and (study := getattr(make_parser().parse_args(words), "study", None)):
            load_study(load_config({"study": study}, tmp_path).study_path)


def study_examples():
    """The YAML examples that are studies. Those that read users' files are in test_manual_commands.py."""
    for page in PAGES:
        for text in blocks(page, "yaml"):
            content = YAML(typ="safe").load(text)
            if set(content) <= set(schema("study")["properties"]) and "datasets" not in content:
                yield pytest.param(text, id=name_of(page))


@pytest.mark.parametrize("text", list(study_examples()))
def test_study_examples_load_without_a_warning(text, tmp_path):
    shutil.copy(ROOT / "docs/examples/my_model.py", tmp_path)
    (tmp_path / "mine.yaml").write_text(text)
    assert load_study(tmp_path / "mine.yaml").warnings == []
