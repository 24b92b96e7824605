"""A file gives the same result however it was saved or typed, and keeps its form."""

import codecs
import itertools
import re
from datetime import date

import pytest

from tests.helpers.support import CHECKOUT, STATE, Repo, codes, ops, without_our_lines

CLEAN = (CHECKOUT / "tests/data/rotten" / STATE).read_text("utf-8")


def dates_as(form):
    return lambda text: re.sub(
        r"\d{4}-\d\d-\d\d(?!T)", lambda day: f"{date.fromisoformat(day[0]):{form}}", text
    )


def headings(change):
    return lambda text: re.sub(r"(?m)^## (.*)", lambda heading: change(heading[1]), text)


def mixed_line_ends(text):
    ends = itertools.cycle(["\n", "\r\n", "\r\n"])
    return "".join(line + next(ends) for line in text.split("\n")[:-1])


TYPED = {
    "crlf": lambda text: text.replace("\n", "\r\n"),
    "mixed line ends": mixed_line_ends,
    "no last newline": str.rstrip,
    "front matter": lambda text: "---\ntitle: Memory\ntags: [a]\n---\n" + text,
    "tabs": lambda text: text.replace("\n  ", "\n\t"),
    "stars": lambda text: text.replace("\n- ", "\n* "),
    "pluses, indented": lambda text: re.sub(r"(?m)^(?:- |(?=  ))", lambda m: "  + " if m[0] else "  ", text),
    "numbers": lambda text: text.replace("\n- ", "\n1. ").replace("\n  ", "\n   "),
    "loose lists": lambda text: re.sub(r"(?<!\n)\n- ", "\n\n- ", text),
    "no blank lines": lambda text: text.replace("\n\n", "\n"),
    "trailing spaces": lambda text: text.replace("\n", " \n"),
    "level one": headings("# {}".format),
    "level three": headings("### {}".format),
    "underlined": headings("{}\n------".format),
    "capitals": headings(lambda title: f"## {title.upper()}"),
    "emoji and bold": headings("## 🧠 **{}** ##".format),
    "numbered headings": headings("## 2. {}:".format),
    "capital tags": lambda text: re.sub(
        r"\[(observed|decided|hypothesis|security)\]", lambda m: m[0].title(), text
    ),
    "slashed dates": dates_as("%Y/%m/%d"),
    "dotted dates": dates_as("%d.%m.%Y"),
    "american dates": dates_as("%m/%d/%Y"),
    "british dates": dates_as("%d/%m/%Y"),
    "written dates": dates_as("%b %d, %Y"),
    "chinese dates": dates_as("%Y年%m月%d日"),
}
SAVED = {
    "utf-8 with a bom": (codecs.BOM_UTF8, "utf-8"),
    "utf-16": (codecs.BOM_UTF16_LE, "utf-16-le"),
    "utf-16, big-endian": (codecs.BOM_UTF16_BE, "utf-16-be"),
    "utf-16 with no bom": (b"", "utf-16-le"),
}


def outcome(result):
    return codes(result), ops(result, "applied"), ops(result, "open")


@pytest.fixture(scope="module")
def expected(tmp_path_factory):
    repo = Repo.create(tmp_path_factory.mktemp("clean")).copy_in(CHECKOUT / "tests/data/rotten")
    repo.commit()
    return outcome(repo.json("run", "--apply"))


@pytest.mark.parametrize("form", TYPED)
def test_however_it_was_typed(rotten, expected, form):
    rotten.write(STATE, text := TYPED[form](CLEAN))
    assert outcome(rotten.json("run", "--apply")) == expected
    if form == "crlf":
        assert "\n" not in rotten.read().replace("\r\n", "")
    assert rotten.read().endswith("\n") == text.endswith("\n")
    rotten.hygiene("undo")
    ours = re.compile(r"(?s)#+ Hygiene proposals.*<!-- hygiene:[^>]*-->\s*|Last hygiene: \S+")
    assert ours.sub("", rotten.read()) == ours.sub("", text)


@pytest.mark.parametrize("form", SAVED)
def test_however_it_was_saved(rotten, expected, form):
    bom, encoding = SAVED[form]
    rotten.write(STATE, bom + CLEAN.encode(encoding))
    assert outcome(rotten.json("run", "--apply")) == expected
    assert "cart flake" in rotten.archive()
    rotten.hygiene("undo")
    data = rotten.files()[STATE]
    assert data.startswith(bom) and without_our_lines(data[len(bom) :].decode(encoding)) == without_our_lines(
        CLEAN
    )


@pytest.mark.parametrize("zone", ["Pacific/Kiritimati", "America/Los_Angeles"])
def test_the_locale_and_the_time_zone_of_the_machine_change_nothing(rotten, expected, zone):
    plain = {"TZ": zone, "LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
    assert outcome(rotten.process("run", "--apply", "--json", **plain).json) == expected
    rotten.write("memory-budget.md", "- max_episodic_days: 0\n")
    done = rotten.process("proposals", **plain)
    assert done.code == 0 and "compact" in done.out and not done.err
