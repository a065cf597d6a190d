"""The words in which every report says where the sides part."""

from typing import NamedTuple

from gdbridge.model.result import Line, Result


class Entry(NamedTuple):
    """One side's statement. A student's feedback has neither the place nor the text of the reference's."""

    place: str
    text: str
    gives: str


class PartingText(NamedTuple):
    entries: list[Entry]
    remarks: list[str]


def parting_text(result: Result) -> PartingText | None:
    if not (where := result.where):
        return None
    sides = zip(result.labels, (where.reference, where.candidate), strict=True)
    entries = [
        Entry(line.place or label[:1].upper() + label[1:], line.text, _gives(line)) for label, line in sides if line
    ]
    remarks = []
    if (agreed := where.agreed) and agreed.shown:
        remarks.append(f"Before that, both sides had {agreed.shown}, set at {agreed.place}{_during(agreed)}.")
    if also := list(dict.fromkeys(line.place for lines in where.also for line in lines)):
        remarks.append(f"The values do not single out one line. The fault may instead be at {'; or at '.join(also)}.")
    return PartingText([entry for entry in entries if entry.text or entry.gives], remarks)


def _gives(line: Line) -> str:
    return f"gives {line.shown}{_during(line)}" if line.shown else ""


def _during(line: Line) -> str:
    return f" when {line.during}" if line.during else ""
