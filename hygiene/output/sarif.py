"""`check --format sarif`: SARIF 2.1.0, with what GitHub's code scanning asks for."""

import json
import re
from collections import Counter
from collections.abc import Iterator
from urllib.parse import quote

from hygiene.markdown.words import digest
from hygiene.model.findings import Code
from hygiene.model.result import FindingLine, PlaceLine, Result
from hygiene.output.annotations import shareable
from hygiene.project import Project
from hygiene.rules import all_codes
from hygiene.version import __version__

_SCHEMA = "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json"


def _rule(code: Code) -> dict[str, object]:
    remedy = f" To mend it: {code.cost.remedy}." if code.cost else ""
    return {
        "id": code,
        "shortDescription": {"text": code.means},
        "fullDescription": {"text": code.means},
        "help": {"text": code.means + remedy},
        "defaultConfiguration": {"level": code.severity},
    }


def _location(project: Project, place: PlaceLine) -> dict[str, object]:
    document = project.memory.documents.get(place.file)
    line = "".join(document.bare[place.line - 1 : place.line]) if document else ""
    start, words = (line.index(place.text), place.text) if place.text and place.text in line else (0, line)
    region = {
        "startLine": place.line,
        "endLine": place.line,
        "startColumn": start + 1,
        "endColumn": start + len(words) + 1,
    }
    uri = quote((project.git.prefix if project.git else "") + place.file, errors="replace")
    return {"physicalLocation": {"artifactLocation": {"uri": uri}, "region": region}}


def _message(text: str) -> dict[str, str]:
    """In a SARIF message, brackets make a link and braces a placeholder."""
    return {"text": re.sub(r"[\\\[\]]", r"\\\g<0>", text).replace("{", "{{").replace("}", "}}")}


def _results(project: Project, finding: FindingLine, copies: Counter[str]) -> Iterator[dict[str, object]]:
    """GitHub shows only a result's first location, so each stale line is one."""
    whole = PlaceLine(file=finding.file, line=finding.line or 1, text="")
    for place in finding.places if finding.is_exact else finding.places[:1] or [whole]:
        # No line number goes into it, so that an alert outlives edits above it.
        copies[mark := digest(finding.code, place.file, place.text)] += 1
        yield {
            "ruleId": finding.code,
            "level": finding.severity,
            "message": _message(finding.message),
            "locations": [_location(project, place)],
            "partialFingerprints": {"primaryLocationLineHash": f"{mark}:{copies[mark]}"},
        }


def render(result: Result, project: Project) -> str:
    findings, copies = shareable(result.findings, project), Counter[str]()
    codes = {str(code): code for code in all_codes()}
    rules = [_rule(codes[name]) for name in sorted({finding.code for finding in findings})]
    unchecked = [{"level": "warning", "message": _message(line)} for line in result.unchecked]
    driver = {"name": "memory-hygiene", "semanticVersion": __version__, "version": __version__}
    run = {
        "tool": {"driver": {**driver, "rules": rules}},
        "invocations": [{"executionSuccessful": True, "toolExecutionNotifications": unchecked}],
        "columnKind": "unicodeCodePoints",
        "results": [each for finding in findings for each in _results(project, finding, copies)],
    }
    return json.dumps({"$schema": _SCHEMA, "version": "2.1.0", "runs": [run]}, indent=2)
