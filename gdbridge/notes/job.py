"""`gdbridge notes`: files in, a report out, and stale numbers rewritten if that is asked for."""

import os
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from gdbridge.errors import GdbridgeError
from gdbridge.execution.session import Session
from gdbridge.exercise.definition import course as bundled_course
from gdbridge.files import real_path
from gdbridge.model.check import Check
from gdbridge.model.correspondence import CONVENTIONS
from gdbridge.model.result import Report, Result
from gdbridge.names import closest
from gdbridge.notes.causes import MESSAGES
from gdbridge.notes.console import judge_console
from gdbridge.notes.course import Course
from gdbridge.notes.examples import CaseSelection, Example
from gdbridge.notes.findings import Finding, capped, counted, plain_result, with_extra
from gdbridge.notes.judging import judge_examples
from gdbridge.notes.page import SUFFIXES, Page, read_page
from gdbridge.notes.running import judge_listings
from gdbridge.options import Options

_NOT_NOTES = {"node_modules", "__pycache__", "venv", "site-packages", "_build", "_site"}
_HOW = (
    "Put a comment such as <!-- gdbridge: gradient-descent three-points --> above a table, name the case with"
    " --exercise, or follow a code block with an output block."
)


def check_notes(
    session: Session,
    targets: Sequence[str | Path],
    options: Options,
    *,
    update: bool = False,
    fill: bool = False,
    columns: Sequence[str] = (),
) -> Report:
    """Check the numbers in these files and folders, and return the report.

    `update` rewrites stale numbers and fills blank tables. `fill` also fills the blanks left for the student.
    """
    course = Course(session, options)
    default = _default_selection(course, options, columns)
    listed = {Path(target): _files(Path(target)) for target in targets}
    files = {real_path(path): path for paths in listed.values() for path in paths}  # each file once
    named = {real_path(target) for target in listed}
    pages: dict[Path, Page | GdbridgeError] = {}
    for path in files.values():
        try:
            pages[path] = read_page(path, course.vocabulary, default)
        except GdbridgeError as error:
            pages[path] = error
    read = [page for page in pages.values() if isinstance(page, Page)]
    _check_accepted(course, read, options)
    judged = judge_pages(course, read, options, update=update or fill, fill=fill)
    results: list[Result] = []
    for path, page in pages.items():
        if isinstance(page, GdbridgeError):
            results.append(Result.of(str(path), "error", str(page)))
        elif judged[page]:
            # Results that share a group are summed up in one line, which would hide all but one stale place.
            group = str(path) if all(result.verdict == "match" for result in judged[page]) else ""
            results += [replace(result, group=group) for result in judged[page]]
        elif real_path(path) in named:
            advice = "Its table is blank; --update fills it." if page.examples else _HOW
            results.append(Result.of(str(path), "error", f"{path} has nothing to check. {advice}"))
    idle = {page.document.path for page in read if not judged[page]}
    for folder in filter(Path.is_dir, listed):
        if {files[real_path(path)] for path in listed[folder]} <= idle:
            results.append(Result.of(str(folder), "error", f"No page in {folder} has anything to check. {_HOW}"))
    return _summed_up(results, judged)


def judge_pages(
    course: Course, pages: Sequence[Page], options: Options, *, update: bool = False, fill: bool = False
) -> dict[Page, list[Result]]:
    """Return each page's results, in the order of its lines."""
    findings: dict[object, list[Finding]] = {page.document: [] for page in pages}
    for finding in judge_examples(course, [e for page in pages for e in _wanted(page, update, fill)]):
        findings[finding.document].append(finding)
    results = {}
    for page in pages:
        document, found = page.document, findings[page.document]
        options.progress(str(document.path))
        found += [Finding(document, at, plain_result(document, at, "error", why)) for at, why in page.faults.items()]
        found += judge_listings(page, options) if any(listing.output for listing in page.listings) else []
        found += [judge_console(document, command, output, options.timeout) for command, output in page.commands]
        found.sort(key=lambda finding: finding.start)
        results[page] = _updated(page, found) if update else [finding.result for finding in found]
    return results


def _wanted(page: Page, update: bool, fill: bool) -> Iterator[Example]:
    """Yield the page's examples to check, and add what is left out to its remarks.

    Only the blanks that are to be filled are kept. The others are left for the student.
    """
    # When the command line names the case, a blank table beside a worked one is taken as a question and its answer.
    has_answers = any(not example.is_blank for example in page.examples)
    for example in page.examples:
        page.remarks += example.remarks
        is_empty_table = example.is_blank and not example.models
        if fill or (update and is_empty_table and not (example.selection.is_default and has_answers)):
            yield from [example] * bool(example.claims or example.faults)
        elif is_empty_table:
            page.remarks.append(f"{page.document.place(example.start)}: a blank table")
        elif not example.is_blank:
            yield replace(example, claims=[claim for claim in example.claims if claim.numerals])


def _updated(page: Page, findings: list[Finding]) -> list[Result]:
    """Write the findings' edits to the page's file, and return results that say what was or was not updated."""
    try:
        if edits := [edit for finding in findings for edit in finding.edits]:
            page.document.rewrite(edits)
    except GdbridgeError as error:
        findings = [replace(f, edits=(), refusal=str(error).rstrip(".")) if f.edits else f for f in findings]
    results = []
    for finding in findings:
        result = finding.result
        if finding.edits:
            changes = [f"line {s['line']}: {s['printed']} -> {s['right']}" for s in result.extra["stale"]]
            if filled := len(finding.edits) - len(changes):
                changes.append(f"line {result.extra['line']}: {counted(filled, 'cell')} filled")
            message = f"Updated {page.document.path}, {', '.join(capped(changes).splitlines())}"
            result = Result.of(result.name, "match", message, labels=result.labels, extra=result.extra)
            result = with_extra(result, updated=len(finding.edits))
        elif finding.refusal:
            if result.verdict == "match":
                result = result.with_check(Check("update", "failed", result.message))
            result = result.with_remark(f"\nNot updated: {finding.refusal}.")
        results.append(result)
    return results


def _summed_up(results: list[Result], judged: dict[Page, list[Result]]) -> Report:
    if len(results) == 1 and "line" not in results[0].extra:  # about the whole file or folder
        return Report(message=results[0].message)
    idle = [str(page.document.path) for page, own in judged.items() if not own]
    remarks = [remark for page in judged for remark in page.remarks]
    checked, updated = (sum(result.extra.get(key, 0) for result in results) for key in ("checked", "updated"))
    counts = [Report(tuple(results)).summary]
    counts += [f"{counted(checked, 'printed value')} checked"] * bool(checked) + [f"{updated} updated"] * bool(updated)
    counts += [f"{counted(len(idle), 'page')} with nothing to check"] * bool(idle)
    lines = ["; ".join(counts)]
    lines += [result.message for result in results if result.extra.get("updated") and len(results) > 1]
    lines += [capped([f"Not checked: {remark}" for remark in remarks])] * bool(remarks)
    return Report(tuple(results), "\n".join(lines), extra={"not_checked": remarks, "nothing_to_check": idle})


def _default_selection(course: Course, options: Options, columns: Sequence[str]) -> CaseSelection | None:
    if not options.exercise:
        if options.picks_one_case or columns:
            raise GdbridgeError(
                "--case, --set, --data and --columns need --exercise, as in --exercise gradient-descent."
            )
        return None
    selection = CaseSelection(
        options.exercise, options.case, options.inputs, options.data, tuple(columns), is_default=True
    )
    course.vocabulary(selection)  # raises here for a wrong name, rather than once for each table
    return selection


def _check_accepted(course: Course, pages: Sequence[Page], options: Options) -> None:
    """Raise GdbridgeError if --accept names an unknown cause or convention."""
    for accepted in options.accept:
        exercises = [*bundled_course(), *(course.loaded(e.selection).exercise for page in pages for e in page.examples)]
        known = {*MESSAGES, *CONVENTIONS, *(mistake.cause for exercise in exercises for mistake in exercise.mistakes)}
        if accepted not in known:
            raise GdbridgeError(
                f"--accept: there is no cause {accepted}, nor such a convention. {closest(accepted, sorted(known))}"
            )


def _files(target: Path) -> list[Path]:
    if not target.is_dir():
        return [target]
    found = []
    for folder, folders, names in os.walk(target):
        folders[:] = [name for name in folders if name not in _NOT_NOTES and not name.startswith(".")]
        found += [Path(folder, name) for name in names if name.lower().endswith(SUFFIXES) and not name.startswith(".")]
    return sorted(found)
