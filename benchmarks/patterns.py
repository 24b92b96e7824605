"""Looks for a regular expression of ours that takes more than linear time.

Patterns are collected from the source and from real commands. Each is run, in the way that the source
calls it where that can be told, on long repeats of its own pieces at two lengths.
"""

import ast
import gc
import importlib
import itertools
import pkgutil
import re
import sys
import time

import hygiene
from benchmarks.common import scratch_folder
from hygiene.markdown.cues import cue
from tests.helpers.fuzzing import COMMANDS, every_layout
from tests.helpers.support import CHECKOUT

SHORT, GROWTH = 1500, 8
ANCHORED = {"match", "fullmatch"}
USUAL = [" ", "a", "1", "A", "\n", "-", ".", "/", "a ", "a-", "a.", "a/", "1.", "a1", "\n ", "aA"]


def _owned(path, name):
    """Two modules may use one private name."""
    return (str(path), name) if name.startswith("_") else name


def _calls():
    """For each name or cue that holds a pattern, and each line that uses `re` directly, the methods called on it."""
    methods = {}
    for path in (CHECKOUT / "hygiene").rglob("*.py"):
        for node in ast.walk(ast.parse(path.read_text("utf-8"))):
            if isinstance(node, ast.Attribute) and isinstance(node.value, ast.Name):
                methods.setdefault(_owned(path, node.value.id), set()).add(node.attr)
            if isinstance(node, ast.Attribute) and (
                named := re.fullmatch(r"cue\('([\w-]+)'\)", ast.unparse(node.value))
            ):
                methods.setdefault(cue(named[1]), set()).add(node.attr)
            if isinstance(node, ast.Call) and re.fullmatch(r"re\.\w+", ast.unparse(node.func)) and node.args:
                if isinstance(node.args[0], ast.Constant) and node.func.attr not in ("compile", "escape"):
                    methods.setdefault(re.compile(node.args[0].value), set()).add(node.func.attr)
    return methods


def our_patterns():
    """Each pattern, with whether it is only ever tried at one position."""
    found, compile_pattern = {}, re._compile

    def spy(pattern, flags):
        compiled = compile_pattern(pattern, flags)
        # The patterns of globs are a library's, and see only paths.
        if (caller := sys._getframe(2).f_globals["__name__"]).startswith("hygiene") and "globs" not in caller:
            found[compiled] = found.get(compiled, True) and sys._getframe(1).f_code.co_name in ANCHORED
        return compiled

    re._compile = spy
    names = [m.name for m in pkgutil.walk_packages(hygiene.__path__, "hygiene.") if "__main__" not in m.name]
    modules = list(map(importlib.import_module, names))
    with scratch_folder() as folder:
        repo = every_layout(folder)
        for command in COMMANDS:
            repo.hygiene(*command, code=None)
    re._compile = compile_pattern
    calls = _calls()
    found |= {re.compile(p.pattern, p.flags): False for p in gc.get_objects() if type(p).__name__ == "_Lazy"}
    for module in modules:
        for name, value in vars(module).items():
            if isinstance(getattr(value, "pattern", None), str):
                methods = calls.get(_owned(module.__file__, name), {"search"})
                found[re.compile(value.pattern, value.flags)] = methods <= ANCHORED
    found |= {key: methods <= ANCHORED for key, methods in calls.items() if isinstance(key, re.Pattern)}
    return {pattern: anchored for pattern, anchored in found.items() if isinstance(pattern.pattern, str)}


def attacks(pattern):
    plain = re.sub(r"\\[a-zA-Z]|\(\?(?:P<\w+>|<?[:=!]|\w+[:)])|\{[\d,]+\}", "\0", pattern.pattern).replace(
        "\\", ""
    )
    pieces = list(dict.fromkeys(re.findall(r"[\w<!-]{2,}|[^\w\0]", plain)))[:25]
    yield from (("", unit) for unit in USUAL)
    yield from (("", piece + tail) for piece in pieces for tail in ("", " ", "a"))
    yield from itertools.product(["a", "- ", *pieces], USUAL[:8])


def seconds(pattern, anchored, start, unit, length):
    text = start + unit * (length // len(unit)) + "\x01"
    began = time.process_time()
    pattern.match(text) if anchored else pattern.findall(text)
    return time.process_time() - began


def is_superlinear(*attack):
    def best(length, tries):
        return min(seconds(*attack, length) for _ in range(tries))

    # Linear work grows 8 times and quadratic 64; the first test passes over what is quick anyway.
    return best(SHORT, 1) > 0.001 and best(SHORT * GROWTH, 2) > 3 * GROWTH * best(SHORT, 3)


def main():
    patterns, slow = our_patterns(), 0
    for pattern, anchored in patterns.items():
        if attack := next((a for a in attacks(pattern) if is_superlinear(pattern, anchored, *a)), None):
            slow += 1
            print(f"{pattern.pattern[:150]!r} on {attack[0]!r} + {attack[1]!r} repeated")
    print(f"{len(patterns)} patterns, {slow} of them slower than linear.")
    sys.exit(bool(slow))


if __name__ == "__main__":
    main()
