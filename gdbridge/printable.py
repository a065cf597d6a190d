"""Making users' text safe to show."""

import re

_CONTROL = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]")


def printable(text: str) -> str:
    """Return the text with the characters escaped that a terminal would act on or XML would reject."""
    return _CONTROL.sub(lambda match: ascii(match.group())[1:-1], text)
