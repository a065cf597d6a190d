"""The JUnit report: one test case a result, or for a course, one a function."""

from xml.etree.ElementTree import Element, SubElement, indent, tostring

from gdbridge.model.result import Report, Result
from gdbridge.printable import printable
from gdbridge.report.layout import groups
from gdbridge.report.terminal import render as as_text


def render(report: Report) -> str:
    results = report.results or (Result.of("gdbridge", report.verdict, report.summary),)
    tests = [(result.group or "gdbridge", result.name, Report((result,))) for result in results]
    if report.board:
        tests = [(*(group.name.split(":", 1) * 2)[:2], Report(tuple(group.results))) for group in groups(report)]  # type: ignore[misc]
    failures = sum(own.verdict == "differ" for _, _, own in tests)
    # `unsure` is an error, not a skip: a skip would pass CI unseen.
    errors = sum(own.verdict in ("error", "unsure") for _, _, own in tests)
    counts = {"tests": str(len(tests)), "failures": str(failures), "errors": str(errors)}
    suites = Element("testsuites", counts)
    suite = SubElement(suites, "testsuite", {"name": "gdbridge", **counts})
    for group, name, own in tests:
        case = SubElement(suite, "testcase", classname=printable(group), name=printable(name))
        if own.verdict != "match":
            tag = "failure" if own.verdict == "differ" else "error"
            message = next(result.message for result in own.results if result.verdict == own.verdict)
            SubElement(case, tag, type=own.verdict, message=printable(message)).text = as_text(own)
    indent(suites)
    return '<?xml version="1.0" encoding="utf-8"?>\n' + tostring(suites, encoding="unicode") + "\n"
