import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from hygiene.compare.same import same_key


@pytest.mark.parametrize(
    ("a", "b"),
    [
        ("The disk is **nearly full**.", "the disk is  nearly full"),
        ("Caf\u00e9 opens late", "Cafe\u0301 opens late"),
        ("It’s called “blue”", 'It\'s called "blue"'),
        ("Restart the proxy\n  after a renewal", "Restart the proxy after a renewal"),
        ("Files stay under 5 GB", "Files stay under 5GB"),
        ("先执行 make，再提交。", "先执行make，再提交"),
        ("Steps:\n  * warm the cache.", "Steps:\n  - warm the cache"),
    ],
)
def test_harmless_differences_are_forgiven(a: str, b: str) -> None:
    assert same_key(a) == same_key(b)


@pytest.mark.parametrize(
    ("a", "b"),
    [
        ("Go is fine here", "go is fine here"),
        ("List with ls -r", "List with ls -R"),
        ("Pass **kwargs and **opts", "Pass kwargs and opts"),
        ("Match src/**/a/**/b", "Match src//a//b"),
        ("The size is 2**3**4", "The size is 234"),
        ("Skip *tmp* files", "Skip tmp files"),
        ("Set _fields_ first", "Set fields first"),
        ("Type `**a**`", "Type `a`"),
        ("Split on `a  b`", "Split on `a b`"),
        ('Split on "a  b"', 'Split on "a b"'),
        ("Print `“x”`", 'Print `"x"`'),
        ("Build with docker build .", "Build with docker build"),
        ("Copy to out/.", "Copy to out/"),
        ("It may work...", "It may work"),
        ("It works?", "It works"),
        ("Limit 1 000", "Limit 1000"),
        ("Run:\n```\nif a:\n  b\nc\n```", "Run:\n```\nif a:\n  b\n  c\n```"),
        ("Config\na:\n  b: 1\nc: 2", "Config\na:\n  b: 1\n  c: 2"),
        ("Plan\n- a\n  - b", "Plan\n- a\n- b"),
        ("Paid on 2031-01-02", "Paid on 2031-02-01"),
    ],
)
def test_every_other_difference_counts(a: str, b: str) -> None:
    assert same_key(a) != same_key(b)


@settings(deadline=None)
@given(st.text(alphabet="ab1 *_`'\"“.\n-:\0中，"))
def test_no_letter_or_digit_is_lost(text: str) -> None:
    assert list(filter(str.isalnum, same_key(text))) == list(filter(str.isalnum, text))
