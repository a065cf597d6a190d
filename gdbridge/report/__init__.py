"""Rendering reports as text, JSON, JUnit XML or HTML."""

from collections.abc import Iterable
from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from gdbridge.model.result import Report

FORMATS = {"text": "terminal", "json": "json_report", "junit": "junit", "html": "html"}


def pieces(report: "Report", form: str) -> Iterable[str]:
    """Return a report as pieces of text to write out. JSON comes in many, since a million steps make a large text."""
    if form != "json":
        return [render(report, form)]
    from gdbridge.report import json_report

    return json_report.pieces(report)


def render(report: "Report", form: str = "text") -> str:
    """Return a report in one of FORMATS, without colour."""
    return str(import_module(f"gdbridge.report.{FORMATS[form]}").render(report))
