"""The JUnit report: one test case a result."""

from xml.etree.ElementTree import Element, SubElement, indent, tostring

from gdbridge.model.result import Report, Result
from gdbridge.printable import printable
from gdbridge.report.terminal import render as as_text


def render(report: Report) -> str:
    results = report.results or (Result.of("gdbridge", report.verdict, report.summary),)
    failures = sum(result.verdict == "differ" for result in results)
    # `unsure` is an error, not a skip: a skip would pass CI unseen.
    errors = sum(result.verdict in ("error", "unsure") for result in results)
    counts = {"tests": str(len(results)), "failures": str(failures), "errors": str(errors)}
    suites = Element("testsuites", counts)
    suite = SubElement(suites, "testsuite", {"name": "gdbridge", **counts})
    for result in results:
        case = SubElement(
            suite, "testcase", classname=printable(result.group or "gdbridge"), name=printable(result.name)
        )
        if result.verdict != "match":
            tag = "failure" if result.verdict == "differ" else "error"
            SubElement(case, tag, type=result.verdict, message=printable(result.message)).text = as_text(
                Report((result,))
            )
    indent(suites)
    return '<?xml version="1.0" encoding="utf-8"?>\n' + tostring(suites, encoding="unicode") + "\n"
