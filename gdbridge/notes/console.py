"""Console blocks marked `gdbridge: run`: gdbridge's own commands, and the reports shown under them."""

import re
import shlex
import subprocess
import sys

from gdbridge.errors import GdbridgeError
from gdbridge.notes.document import Document, Span
from gdbridge.notes.findings import Finding, plain_result
from gdbridge.notes.listings import Fence
from gdbridge.notes.outputs import judge_output, same_words

_COMMANDS = ("check", "compare", "sweep", "list")  # these end by themselves and change no file
_REFUSED = ("--output", "--watch")
_PROMPT = re.compile(r"(?m)^[ \t]*\$ ((?:.*\\\n)*.*)\n?")
_VERDICTS = re.compile(r"\b(?:match|differ|error|unsure)\b|(?<=Cause: )[\w-]+")


def shown_commands(document: Document, fence: Fence) -> list[tuple[str, Span]]:
    """Return each command of the block, with the span of its output."""
    prompts = list(_PROMPT.finditer(document.text, fence.body.start, fence.body.end))
    ends = [*(prompt.start() for prompt in prompts[1:]), fence.body.end]
    return [(p[1].replace("\\\n", " "), Span(p.end(), end)) for p, end in zip(prompts, ends, strict=False)]


def judge_console(document: Document, command: str, output: Span, timeout: float) -> Finding:
    """Run a command and compare its verdicts and numbers with the output shown under it."""
    try:
        fresh = _run(command, document, timeout)
    except GdbridgeError as error:
        result = plain_result(document, output.start, "error", f"{document.place(output.start - 1)}: {error}")
        return Finding(document, output.start, result)
    return same_words(document, output, fresh, _VERDICTS) or judge_output(document, output, fresh)


def _run(command: str, document: Document, timeout: float) -> str:
    try:
        words = shlex.split(command, comments=True)
    except ValueError as error:
        raise GdbridgeError(f"the command cannot be read: {error}.") from None
    is_known = len(words) > 1 and words[0] == "gdbridge" and words[1] in _COMMANDS
    if not is_known or any(word.startswith(_REFUSED) for word in words):
        raise GdbridgeError(
            f"only gdbridge {', '.join(_COMMANDS)} are run, without {' or '.join(_REFUSED)}."
            " Move this one out of the block."
        )
    with subprocess.Popen(
        [sys.executable, "-P", "-m", *words],
        cwd=document.path.parent,
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
    ) as process:
        try:
            return process.communicate(timeout=timeout)[0].decode(errors="replace").replace("\r\n", "\n")
        except subprocess.TimeoutExpired:
            raise GdbridgeError(f"the command did not finish within {timeout:g} s. Raise --timeout.") from None
        finally:
            process.terminate()  # not kill, so that it ends its own Octave
