"""Running a page's code blocks in order, and comparing each printed output with what its block prints."""

import re
from collections.abc import Sequence
from dataclasses import replace

from gdbridge.errors import GdbridgeError
from gdbridge.execution.replies import PRINTED_LIMIT
from gdbridge.execution.session import Session
from gdbridge.execution.side import Side, together
from gdbridge.languages.blocks import END, VALUE, Unreadable, as_program
from gdbridge.languages.outline import Language
from gdbridge.model.case import Case
from gdbridge.model.run import Run
from gdbridge.notes.document import Document
from gdbridge.notes.findings import Finding, plain_result
from gdbridge.notes.listings import Listing
from gdbridge.notes.outputs import count_numbers, judge_output
from gdbridge.notes.page import Page
from gdbridge.options import Options

_LEFT_OUT_LIMIT = 30  # blocks; each one left out costs another run


def judge_listings(page: Page, options: Options) -> list[Finding]:
    """Run the page's code blocks and return a finding for each output.

    Each page gets processes of its own, so that nothing carries over from another.
    """

    def judged(language: Language) -> list[Finding]:
        listings = [listing for listing in page.listings if listing.language == language]
        while listings and not listings[-1].output:
            listings.pop()
        return _Script(page, listings, session, options).findings() if listings else []

    with Session() as session:
        octave, python = together(lambda: judged("octave"), lambda: judged("python"))
    return octave + python


class _Script:
    """A page's code blocks of one language, run as one script.

    Notes also show fragments that cannot run, so a block that fails and has no output to check is left out.
    """

    def __init__(self, page: Page, listings: Sequence[Listing], session: Session, options: Options) -> None:
        self.page, self.listings, self.session, self.options = page, listings, session, options
        self.document: Document = page.document
        self.left_out: dict[Listing, str] = {}
        self.failure = ""

    def _run(self) -> Run:
        program = as_program(self.document.path, self.listings, set(self.left_out))
        return Side(self.session, program, self.options, "the code", is_compared=False).rerun(
            [Case("", {})], traced=False
        )[0]

    def _attempt(self) -> tuple[Run, Listing | None]:
        """Run the script. Return the run, and the block that stopped it if that is known."""
        try:
            run = self._run()
        except Unreadable as error:
            return Run(error=str(error)), next(listing for listing in self.listings if listing is error.block)
        except GdbridgeError as error:
            return Run(error=str(error), fatal=True), None
        begun = run.printed.count(END)
        if not run.error or run.fatal or len(run.printed) >= PRINTED_LIMIT:
            return run, None
        if begun:
            return run, self.listings[min(begun, len(self.listings)) - 1]
        # Octave met a syntax error before it ran anything.
        place = re.search(r"code cell (\d+)|, line (\d+)", run.error)
        if place and place[1]:
            return run, self.listings[min(int(place[1]), len(self.listings)) - 1]
        above = [listing for listing in self.listings if place and (listing.line or 0) <= int(place[2])]
        return run, above[-1] if above else None

    def findings(self) -> list[Finding]:
        checked = [listing for listing in self.listings if listing.output]
        run, culprit = self._attempt()
        while culprit and culprit not in self.left_out and len(self.left_out) < _LEFT_OUT_LIMIT:
            if culprit.output:  # what follows may build on it, so only what precedes can be judged
                self.failure, self.listings = run.error or "", self.listings[: self.listings.index(culprit)]
                if run.printed or not any(listing.output for listing in self.listings):
                    break
            else:
                self.left_out[culprit] = run.error or ""
            run, culprit = self._attempt()
        printed = dict(zip(self.listings, run.printed.split(f"\n{END}\n")[1:-1], strict=False))
        findings = {listing: self._judged(listing, printed[listing]) for listing in checked if listing in printed}
        if run.random and any(finding.result.verdict != "match" for finding in findings.values()):
            findings |= self._unrepeatable(findings, printed)
        self.page.remarks += [f"a block that fails and shows no output ({why})" for why in self.left_out.values()]
        unreached = [listing for listing in checked if listing not in printed]
        failed = [
            self._error(listing, self._why_unreached(run, first=listing is unreached[0])) for listing in unreached
        ]
        return [self._noting_earlier_failure(listing, finding) for listing, finding in findings.items()] + failed

    def _judged(self, listing: Listing, printed: str) -> Finding:
        """Compare a block's output in the notes with what it printed.

        A notebook also shows a cell's last value, and so may Markdown that was made from one. That value is included
        unless the block is in Markdown and its prints alone have the right count of numbers.
        """
        assert listing.output
        output, _, value = printed.partition(VALUE)
        wanted = listing.output.of(self.document.text)
        is_whole = listing.line and output.strip() and count_numbers(output) == count_numbers(wanted)
        return judge_output(self.document, listing.output, output if is_whole else output + value)

    def _unrepeatable(self, findings: dict[Listing, Finding], printed: dict[Listing, str]) -> dict[Listing, Finding]:
        """Run the script again, and return an error for each failing block that prints something else this time."""
        again = dict(zip(self.listings, self._run().printed.split(f"\n{END}\n")[1:-1], strict=False))
        why = "the code draws random numbers, and prints others on each run. Set a seed in it."
        failing = [listing for listing, finding in findings.items() if finding.result.verdict != "match"]
        return {listing: self._error(listing, why) for listing in failing if again.get(listing) != printed[listing]}

    def _why_unreached(self, run: Run, first: bool) -> str:
        """Return why an output was not reached. `first` says that it is the earliest such output."""
        error = self.failure or run.error
        if not first:
            return "this output is not checked, since the code above it did not finish."
        if not error:
            is_long = len(run.printed) >= PRINTED_LIMIT
            return (
                f"the code prints more than the limit of {PRINTED_LIMIT:,} characters."
                if is_long
                else "the code stops early."
            )
        earlier = "".join(f" An earlier block fails too: {why}" for why in list(self.left_out.values())[-2:])
        return f"the code for this output fails. {error}{earlier}"

    def _error(self, listing: Listing, why: str) -> Finding:
        start = listing.output.start if listing.output else listing.start
        result = plain_result(self.document, start, "error", f"{self.document.place(start)}: {why}")
        return Finding(self.document, start, result)

    def _noting_earlier_failure(self, listing: Listing, finding: Finding) -> Finding:
        """Return the finding with a warning and no edits if it fails below a block that was left out.

        Its numbers may be off only because that block did not run.
        """
        above = [why for other, why in self.left_out.items() if other.start < listing.start]
        if not above or finding.result.verdict == "match":
            return finding
        result = finding.result.with_remark(f"\nAn earlier block fails: {above[-1]}")
        return replace(
            finding, result=result, edits=(), refusal="an earlier block fails; mend it, or mark it `gdbridge: skip`"
        )
