"""junit.xml: a failed test for each finding, and a passed one for each kind that was not found."""

from pathlib import Path
from typing import get_args
from xml.etree.ElementTree import Element, SubElement, indent, tostring

from playalike.playtesting.results import Finding, FindingKind, PlaytestResults
from playalike.storage import write_whole


def write_junit(path: Path, results: PlaytestResults) -> None:
    root = Element("testsuites", name="Playalike")
    suite = SubElement(root, "testsuite", name="playtest", time=f"{results.seconds:.1f}")
    played = SubElement(suite, "testcase", classname="playtest", name="episodes were played")
    if results.verdict == "inconclusive":
        SubElement(played, "error", type="inconclusive", message=results.summary)
    SubElement(played, "system-out").text = "\n".join([results.describe(), *results.warnings])
    for kind in get_args(FindingKind):
        findings = [finding for finding in results.findings if finding.kind == kind]
        for finding in findings:
            name = f"{finding.title} {finding.where}".strip()
            case = SubElement(suite, "testcase", classname=f"playtest.{kind}", name=name)
            SubElement(case, "failure", type=kind, message=name).text = _body(finding)
        if not findings:
            case = SubElement(suite, "testcase", classname=f"playtest.{kind}", name="none found")
            if results.verdict == "inconclusive" or (kind == "regression" and not results.changes):
                SubElement(case, "skipped", message="not tested")
    tags = {"tests": "testcase", "failures": "failure", "errors": "error", "skipped": "skipped"}
    counts = {name: str(len(list(suite.iter(tag)))) for name, tag in tags.items()}
    root.attrib.update(counts)
    suite.attrib.update(counts)
    indent(root)
    write_whole(path, tostring(root, encoding="utf-8", xml_declaration=True))


def _body(finding: Finding) -> str:
    facts = {
        "Personas": ", ".join(finding.personas),
        "Count": finding.count,
        "Seed": finding.seed,
        "Last actions": "; ".join(finding.last_actions),
        "Replay": finding.replay,
    }
    lines = [f"{name}: {value}" for name, value in facts.items() if value not in (None, "")]
    return "\n".join([*lines, "", finding.detail])
