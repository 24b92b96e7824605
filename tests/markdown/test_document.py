"""A file that is not Unicode keeps its bytes, and the encoding that was assumed is named."""

import pytest

from tests.helpers.support import CHECKOUT, STATE, state_text
from tests.helpers.tiers import OLD, applying

WESTERN = [
    "The café is closed",
    "It’s “done” — really…",
    "Größe prüfen",
    "naïve Zoë",
    "5 € or £4",
    "1¢ × 2 ± 3",
    "Não há",
]
OTHERS = {
    "cp1251": "Всегда запускай тесты",
    "koi8-r": "Всегда запускай тесты",
    "cp1250": "Vždy spusť testy před vydáním",
    "cp1253": "Πάντα τρέχε τις δοκιμές",
    "shift_jis": "リリース前に必ずテストを実行する",
    "gbk": "发布前总是运行测试",
}


def saved(repo, words, encoding):
    english = "\n".join(f"- [ ] Ticket {number} is waiting for the release" for number in range(30))
    applying(repo).write(
        STATE, state_text(f"- 2026-12-01 {words}\n{english}", durable=f"- {words}").encode(encoding)
    )
    return repo.files()[STATE].partition(b"## Scratch")[2]


@pytest.mark.parametrize(("encoding", "words"), [*(("cp1252", words) for words in WESTERN), *OTHERS.items()])
def test_a_code_page_keeps_its_words_and_bytes(repo, encoding, words):
    scratch = saved(repo, words, encoding)
    assert "set `encoding`" in repo.hygiene("check").out
    if encoding != "cp1252":
        repo.append("memory-hygiene.yaml", f"encoding: {encoding}\n")
        assert "set `encoding`" not in repo.hygiene("check").out
    repo.hygiene("run")
    assert words in repo.archive()
    repo.hygiene("undo")
    assert repo.files()[STATE].endswith(scratch)


@pytest.mark.parametrize(("encoding", "words"), OTHERS.items())
@pytest.mark.parametrize("letters_left", [0, 4])
def test_undo_brings_back_the_bytes_however_the_file_is_read_then(repo, encoding, words, letters_left):
    old = f"- 2026-12-01 {words}\n".encode(encoding)
    applying(repo).write(
        STATE, b"## Scratch\n\n" + old + f"- 2026-12-25 Then {words[:letters_left]}\n".encode(encoding)
    )
    repo.hygiene("run")
    assert old not in repo.files()[STATE]
    # The bytes may have no meaning in what the file is taken for now.
    if "set `encoding`" in repo.hygiene("undo", code=None).err:
        repo.append("memory-hygiene.yaml", f"encoding: {encoding}\n")
        repo.hygiene("undo")
    assert old in repo.files()[STATE]


@pytest.mark.parametrize("name", ["klingon", "rot13", "unicode_escape", "utf-16"])
def test_the_key_takes_only_a_text_encoding(repo, name):
    applying(repo).append("memory-hygiene.yaml", f"encoding: {name}\n")
    assert "memory-hygiene.yaml:3" in repo.hygiene("check", code=2).err


@pytest.mark.parametrize("policy", ["", "\n", (CHECKOUT / "policies/safe.yaml").read_text()[:20]])
def test_an_empty_policy_is_an_error(repo, policy):
    applying(repo).write("memory-hygiene.yaml", policy)
    assert "empty" in repo.hygiene("run", code=2).err and OLD in repo.read()
