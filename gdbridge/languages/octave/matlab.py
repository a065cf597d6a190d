"""Rewriting MATLAB's ways as Octave's in a staged copy. Every line keeps its number."""

from collections.abc import Iterator

from gdbridge.languages.octave import syntax as s
from gdbridge.languages.octave.grammar import parse
from gdbridge.languages.octave.lexer import blank
from gdbridge.languages.outline import Edit, Source


def matlab_edits(source: Source) -> Iterator[Edit]:
    """Yield the edits that turn each `arguments` block into the code that sets its defaults."""
    text = source.text
    for block in s.descendants(*parse(text).body):
        if isinstance(block, s.Block) and block.keyword == "arguments":
            done = block.start
            for entry in block.clauses[0].body:
                if isinstance(entry, s.Property) and entry.default:
                    name = s.name_of(entry.target)
                    opening = f"if ~exist('{name}', 'var'), {name} = "
                    yield Edit(done, entry.default.start, blank(text[done : entry.default.start]) + opening)
                    yield Edit(entry.end, entry.end, "; end")
                    done = entry.end
            yield Edit(done, block.end, blank(text[done : block.end]))
