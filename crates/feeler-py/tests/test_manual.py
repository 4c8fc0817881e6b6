"""The examples of the manual and of the docstrings, and that everything has a docstring."""

import doctest
import inspect
import re
import shutil

from conftest import ROOT, SCENES, UNIT

import feeler


def test_the_examples_of_the_manual(tmp_path, monkeypatch):
    files = {"block.step": SCENES / "peg/a.step", "peg.step": SCENES / "peg/b.step", "unit.step": UNIT}
    for name, source in (files | {"path.csv": SCENES / "peg/path.csv"}).items():
        shutil.copy(source, tmp_path / name)
    monkeypatch.chdir(tmp_path)

    # A closing fence would pass for expected output.
    text = re.sub(r"^```.*$", "", (ROOT / "docs/python.md").read_text(encoding="utf-8"), flags=re.MULTILINE)
    outcome = doctest.DocTestRunner().run(doctest.DocTestParser().get_doctest(text, {}, "python.md", "python.md", 0))
    assert outcome.failed == 0 and outcome.attempted > 20


def test_the_example_of_the_package():
    assert tuple(doctest.testmod(feeler)) == (0, 3)


def test_everything_public_has_a_docstring():
    for name in feeler.__all__:
        item = getattr(feeler, name)
        assert item.__doc__, name
        for member, value in vars(item).items() if inspect.isclass(item) else ():
            if not member.startswith("_") and (inspect.isroutine(value) or inspect.isgetsetdescriptor(value)):
                assert getattr(item, member).__doc__, f"{name}.{member}"
