"""Linking all the results of two programs, from a few runs of each. Nothing here runs code."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np

from gdbridge.correspond.alignment import PLOTS, RANGES, WORDS, Numbers, followed
from gdbridge.correspond.conventions import Runs, Scope, Trial, has_free_signs, tried
from gdbridge.correspond.guesses import guessed_link, offset_maps, possible_links_note
from gdbridge.correspond.outputs import link_returned, opened, returned_parts, value_of
from gdbridge.correspond.pins import fields_called, maps_of, outputs_called
from gdbridge.correspond.printed import link_shown
from gdbridge.correspond.reordering import reordered
from gdbridge.model.correspondence import GUESS, Adjustment, Correspondence, OutputLink, Part, Pins
from gdbridge.model.run import Run

IGNORED, OPTIONAL, PATH = "ignored", "optional, and left out", "a path, which serves the steps"
_SAMPLE = 6  # cases on which conventions are tried


@dataclass(frozen=True)
class Linked:
    """A correspondence without its steps, and how well the sides do under it.

    The shares only choose among trials of conventions and forms. No verdict rests on them.
    """

    correspondence: Correspondence
    agreeing: float = 0
    fitting: float = 0


def link_results(runs: Runs, pins: Pins, scope: Scope | None = None) -> Linked:
    """Return the links between the results of these runs, which all ended well, and the waivers.

    With no convention in the scope, the links depend on names, labels and shapes alone.
    """
    return _Results(runs, pins, scope or Scope(pins.accept)).linked() if runs else Linked(Correspondence(pins=pins))


@dataclass(eq=False)
class _Results:
    runs: Runs
    pins: Pins
    scope: Scope
    waived: dict[str, str] = field(default_factory=dict)
    fields: dict[str, str] = field(default_factory=dict)
    guessed: tuple[OutputLink, ...] = ()

    @cached_property
    def sides(self) -> tuple[list[Run], list[Run]]:
        return [pair[0] for pair in self.runs], [pair[1] for pair in self.runs]

    @cached_property
    def sample(self) -> Runs:
        return self.runs if len(self.runs) <= _SAMPLE else [*self.runs[:2], *self.runs[2 - _SAMPLE :]]

    def linked(self) -> Linked:
        returned = returned_parts(self.sides[0]), returned_parts(self.sides[1])
        dropped = self._ignore()
        links = [*self._mapped(), *self.guessed]
        paths: dict[Part, Part | None] = {}
        if all(returned):
            links, spare, paths = self._by_position(returned, links, dropped)
        else:
            links, spare = self._by_label(links, dropped)
        scope = replace(self.scope, fields=self.fields, waived=self.waived, offsets=self._offsets())
        theirs = [*(link.candidate for link in links), *spare[1]]

        def is_returned(end: Part) -> bool:
            exact = replace(scope, conventions=())
            return any(tried(OutputLink(end, other, "value"), self.sample, exact).agreeing == 1 for other in theirs)

        if "history-start" in scope.conventions and len(theirs) > 1:
            scope = replace(scope, state_paths={str(path) for path, end in paths.items() if end and is_returned(end)})
        trials: dict[tuple[Part, Part], Trial] = {}

        def trial(link: OutputLink) -> Trial:
            key = link.reference, link.candidate
            trials[key] = trials.get(key) or tried(link, self.sample, scope)
            return trials[key]

        if "output-order" in scope.conventions:
            xs = [{n for run in runs for n, origin in run.origins.items() if origin.is_x} for runs in self.sides]
            links = reordered(links, spare, paths, trial, (xs[0], xs[1]))
        order = {name: i for i, name in enumerate(dict.fromkeys(n for run in self.sides[0] for n in run.outputs))}
        links.sort(key=lambda link: order[link.reference.names[0]])
        missing = self._waive_the_rest(returned[0], links, paths)
        unmet, free = self._unmet(returned, links, dropped, trial)
        if GUESS in scope.conventions and (guess := guessed_link(unmet, free, self.runs, trial)):
            return _Results(self.runs, self.pins, self.scope, guessed=(*self.guessed, guess)).linked()
        adjustments = {pattern: each for link in links for pattern, each in trial(link).adjustments.items()}
        shares_signs = bool({"svd", "svds"} & set(scope.decompositions))
        if shares_signs:
            adjustments |= self._with_shared_signs(links, adjustments)
        shares = [trial(link)[:2] for link in links] + [(0, 0)] * missing
        found = Correspondence(
            outputs=tuple(links),
            adjustments=adjustments,
            fields=self.fields,
            waived=self.waived,
            extra=tuple(self._extra(links)),
            pins=self.pins,
            signs_are_shared=shares_signs,
            notes=tuple(possible_links_note(unmet, free, self.runs)),
            guesses=(
                *((link.reference.names, link.candidate.names) for link in self.guessed),
                *(each for link in links for each in offset_maps(link, trial(link), self.sides[1], scope)),
            ),
        )
        return Linked(found, *map(float, np.mean(shares, axis=0) if shares else (1, 1)))

    def _ignore(self) -> set[str]:
        """Waive what a person ignores. A name that only the candidate has is returned: it holds no position."""
        dropped = set()
        for name in self.pins.ignore:
            ours = self._called(name) or [name] * (name in (WORDS, PLOTS, RANGES))
            self.waived |= dict.fromkeys(ours, IGNORED)
            dropped |= set() if ours else {*outputs_called(name, self.sides[1]), name}
        return dropped

    def _called(self, name: str) -> list[str]:
        """Return the reference's outputs or fields that a person may mean by a name."""
        fields = fields_called(name, self.sides[0])
        # A field of the only output may come to stand as an output of its own.
        bare = [found.partition(".")[2] for found in fields if found.count(".") == 1]
        return outputs_called(name, self.sides[0]) or [*fields, *bare]

    def _offsets(self) -> dict[str, int]:
        return {found: offset for (ours, _), offset in maps_of(self.pins) if offset for found in self._called(ours[0])}

    def _unmet(
        self,
        returned: tuple[list[Part], list[Part]],
        links: list[OutputLink],
        dropped: set[str],
        trial: Callable[[OutputLink], Trial],
    ) -> tuple[list[Part], list[Part]]:
        """Return each side's returned outputs that have no partner of their shape."""
        met = [link for link in links if link.basis in ("map", "guess") or trial(link).fitting]
        ours, theirs = (_unlinked(returned[side], met, side) for side in (0, 1))
        return [p for p in ours if str(p) not in self.waived], [p for p in theirs if str(p) not in dropped]

    def _mapped(self) -> list[OutputLink]:
        """Return the links that a person has made. One by number goes first, since a name may mean a parameter."""
        links: list[OutputLink] = []
        for ours, theirs in sorted(dict(maps_of(self.pins)), key=lambda pair: not pair[0][0].isdecimal()):
            own, other = self._part(ours, 0), self._part(theirs, 1)
            if len(ours) == len(theirs) == 1 and own and other and own.field and other.field:
                own = None
            if own and other:
                is_new = all({*str(own).split(", ")}.isdisjoint(str(x.reference).split(", ")) for x in links)
                links += [OutputLink(own, other, "map")] * (is_new and str(own) not in self.waived)
            elif len(ours) == len(theirs) == 1:
                self.fields.setdefault(ours[0].rpartition(".")[2], theirs[0].rpartition(".")[2])
        return links

    def _part(self, names: tuple[str, ...], side: int) -> Part | None:
        runs = self.sides[side]
        found = [outputs[0] for name in names if (outputs := outputs_called(name, runs))]
        if len(found) == len(names):
            shapes = [v.shape if isinstance(v := value_of(Part((n,)), runs), np.ndarray) else None for n in found]
            is_numbers = () in shapes and None not in shapes
            in_rows = all(name in runs[0].origins and runs[0].origins[name].times > 1 for name in found)
            return Part(
                tuple(found),
                "whole"
                if len(found) == 1
                else "joined"
                if is_numbers and not in_rows
                else "columns"
                if in_rows
                else "list",
            )
        fields = [each.split(".") for each in fields_called(names[0], runs) if each.count(".") == 1 and "{" not in each]
        return Part((fields[0][0],), field=fields[0][1]) if len(names) == 1 and fields else None

    def _by_position(
        self, returned: tuple[list[Part], list[Part]], links: list[OutputLink], dropped: set[str]
    ) -> tuple[list[OutputLink], tuple[list[Part], list[Part]], dict[Part, Part | None]]:
        """Return the links, each side's outputs that are left over, and the paths that are."""
        ours, theirs = returned
        paths = {Part((path,)): Part((step,)) for step, path in self.pins.paths.items()}
        paths = {path: end for path, end in paths.items() if path in ours and len(ours) > len(paths)}
        # Code that has the exercise's own name for a path means that path.
        links += [
            OutputLink(p, p, "name")
            for p in _unlinked(list(paths), links, 0)
            if p in _unlinked(theirs, links, 1) and str(p) not in self.waived
        ]
        ours, theirs = [part for part in ours if part not in paths], [p for p in theirs if str(p) not in dropped]
        ours, theirs = (
            opened(ours, self.sides[0], theirs, self.sides[1]),
            opened(theirs, self.sides[1], ours, self.sides[0]),
        )
        ours, theirs = _unlinked(ours, links, 0), [p for p in _unlinked(theirs, links, 1) if str(p) not in dropped]
        # An ignored output keeps its position, unless the candidate has too few outputs to have it.
        for part in [part for part in ours if str(part) in self.waived][::-1][: max(0, len(ours) - len(theirs))]:
            ours.remove(part)
        found = link_returned((ours, theirs), self.sides)
        left = _unlinked(ours, found, 0), _unlinked(theirs, found, 1)
        for link in found:
            is_left_out = str(link.reference) in self.pins.optional and value_of(link.candidate, self.sides[1]) is None
            if str(link.reference) in self.waived:
                left[1].append(link.candidate)
            elif not is_left_out:
                links.append(link)
        spare = [part for part in left[0] if str(part) not in self.waived], left[1]
        free_paths = {path: end if end in returned[0] else None for path, end in paths.items()}
        return links, spare, {path: free_paths[path] for path in _unlinked(list(paths), links, 0)}

    def _by_label(
        self, links: list[OutputLink], dropped: set[str]
    ) -> tuple[list[OutputLink], tuple[list[Part], list[Part]]]:
        paths = set(self.pins.paths.values())
        for pair in self.runs:
            taken = [
                {name for link in links for name in (link.reference, link.candidate)[side].names} for side in (0, 1)
            ]
            if (
                any(pair[0].is_result(name) and name not in taken[0] for name in pair[0].outputs)
                or pair is self.runs[0]
            ):
                links += link_shown(*pair, (taken[0] | paths, taken[1] | dropped), self.pins.optional)
        links = [link for link in links if link.basis == "map" or not self.waived.keys() >= set(link.reference.names)]
        shown = [
            [Part((name,)) for name in dict.fromkeys(n for run in runs for n in run.outputs if _is_shown(n, run))]
            for runs in self.sides
        ]
        ours = [part for part in _unlinked(shown[0], links, 0) if str(part) not in {*self.waived, *paths}]
        return links, (ours, _unlinked(shown[1], links, 1))

    def _waive_the_rest(self, returned: list[Part], links: list[OutputLink], paths: Mapping[Part, Part | None]) -> int:
        """Waive the outputs that an exercise lets go, and return how many others have no link."""
        linked = {link.reference for link in links}
        ended = {str(end): f"the end of {path}, which is compared" for path, end in paths.items() if path in linked}
        missing = 0
        for name in map(str, _unlinked(returned, links, 0)):
            if name in ended:
                self.waived.setdefault(name, ended[name])
            elif name in self.pins.paths.values() and len(returned) > len(self.pins.paths):
                self.waived.setdefault(name, PATH)
            elif name in self.pins.optional:
                self.waived.setdefault(name, OPTIONAL)
            missing += name not in self.waived and not any(link.reference.names == (name,) for link in links)
        return missing

    def _with_shared_signs(
        self, links: list[OutputLink], adjustments: Mapping[str, tuple[Adjustment, ...]]
    ) -> dict[str, tuple[Adjustment, ...]]:
        """Return the further adjustments that make all singular vectors change sign together, if any does."""
        signs = Adjustment("column-signs")
        if not any(signs in each for each in adjustments.values()):
            return {}
        leaves = (leaf for link in links for leaf in followed(link, *self.runs[0], self.fields, self.waived))
        patterns = [x.pattern for x in leaves if isinstance(x, Numbers) and has_free_signs(x.reference, self.scope)]
        return {p: (*adjustments.get(p, ()), signs) for p in patterns if signs not in adjustments.get(p, ())}

    def _extra(self, links: list[OutputLink]) -> Iterator[str]:
        runs = self.sides[1]
        parts = [Part((n,)) for n in dict.fromkeys(n for run in runs for n in run.outputs if _is_shown(n, run))]
        if records := {link.candidate.names[0] for link in links if link.candidate.field}:
            record = value_of(Part((min(records),)), runs)
            parts = [part for part in parts if part.names[0] not in records]
            parts += [Part((min(records),), field=key) for key in record] if isinstance(record, Mapping) else []
        yield from map(str, _unlinked(parts, links, 1))
        leaves = (leaf for link in links for leaf in followed(link, *self.runs[0], self.fields, self.waived))
        yield from dict.fromkeys(leaf.name for leaf in leaves if not isinstance(leaf, Numbers) and leaf.kind == "extra")


def _is_shown(name: str, run: Run) -> bool:
    """Return whether an output is one that a run returns or shows as a result."""
    return (
        name in run.outputs and run.is_result(name) and (name not in run.origins or run.origins[name].how != "variable")
    )


def _unlinked(parts: list[Part], links: Sequence[OutputLink], side: int) -> list[Part]:
    used = [(link.reference, link.candidate)[side] for link in links]
    taken = {(name, part.field) for part in used for name in part.names}
    is_all = any(part.layout == "every" for part in used)
    return [] if is_all else [part for part in parts if (part.names[0], part.field) not in taken]
