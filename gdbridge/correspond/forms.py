"""The forms in which a program might want its inputs: 1-D, columns, rows, lists and so on, the likeliest first."""

from collections.abc import Collection, Iterator, Mapping
from dataclasses import replace
from itertools import islice, product

from gdbridge.languages import usage
from gdbridge.languages.program import Program
from gdbridge.model.case import Kinds
from gdbridge.model.correspondence import Binding, Calling, Container, Shape

_MIX_LIMIT = 81  # of shapes among the vectors


def usual_form(program: Program, bindings: tuple[Binding, ...], kinds: Kinds) -> Calling:
    """Return the calling with 1-D vectors for a Python function, and with the inputs as given for all else."""
    flat: Shape = "flat" if program.language == "python" and not program.is_script else "given"
    return _calling(program, bindings, kinds, dict.fromkeys(_vectors(bindings, kinds), flat), "array", whole=False)


def other_forms(
    program: Program, bindings: tuple[Binding, ...], kinds: Kinds, usual_fails: bool, conventions: Collection[str]
) -> Iterator[Calling]:
    """Yield the other callings that are worth a trial. Some rest on a convention, and come only if it is allowed."""
    if program.is_script:
        return
    vectors, is_python = _vectors(bindings, kinds), program.language == "python"
    shapes: list[Shape] = ["flat", "column", "row"] if is_python else ["row", "column"]
    mixes = [(shape,) * len(vectors) for shape in shapes] + list(
        islice(product(shapes, repeat=len(vectors)), _MIX_LIMIT)
    )
    layouts = [dict(zip(vectors, mix, strict=True)) for mix in dict.fromkeys(mixes)]

    def callings(
        layouts: list[dict[str, Shape]], container: Container, whole: bool = False, convention: str = ""
    ) -> list[Calling]:
        found = (_calling(program, bindings, kinds, layout, container, whole) for layout in layouts)
        return [replace(calling, conventions=frozenset([convention] * bool(convention))) for calling in found]

    if not is_python:
        yield from callings(layouts, "array", convention="row-vectors") * bool("row-vectors" in conventions and vectors)
        return
    yield from callings(layouts, "array")
    # A function that Octave works out gets a 1-D array as a column. One written for rows may take that and broadcast.
    functions = [binding.name for binding in bindings if kinds[binding.input] == "formula"]
    for names in filter(None, dict.fromkeys([tuple(functions), *((name,) for name in functions)])):
        yield from callings([layouts[0] | dict.fromkeys(names, "row")], "array")
    if usual_fails:
        yield from callings(layouts[:2], "array", whole=True)
        yield from callings([layout for layout in layouts if "row" not in layout.values()], "integers", whole=True)
        yield from callings(layouts[2:3], "integers", whole=True)
    if usual_fails or not usage.imports(program, "numpy"):
        yield from callings(layouts[:1], "list")
    if usage.uses_frames(program) or (usual_fails and usage.imports(program, "pandas")):
        yield from callings(layouts[:2], "frame")
    numbers = [binding.name for binding in bindings if kinds[binding.input] == "number" and binding.axis is None]
    for names in dict.fromkeys([*((name,) for name in numbers), tuple(numbers)]) if usual_fails and numbers else ():
        # In Octave a number is a matrix too, so Python code may want it as one, or as a vector.
        yield from callings([layouts[0] | dict.fromkeys(names, shape) for shape in ("column", "flat")], "array")
    # np.matrix changes what * means, and so would mend a * that should be @. It needs a sign in the code, or a word.
    matrices = [layout for layout in layouts if "flat" not in layout.values()]
    signs = usage.matrix_signs(program)
    if signs == "named" or (signs == "written for" and usual_fails):
        yield from callings(matrices, "matrix")
    elif "numpy-matrix" in conventions:
        yield from callings(matrices, "matrix", convention="numpy-matrix")


def _vectors(bindings: tuple[Binding, ...], kinds: Kinds) -> list[str]:
    whole = (b for b in bindings if b.axis is None and b.element is None)
    return [b.name for b in whole if len(b.inputs) > 1 or kinds[b.input] == "vector"]


def _calling(
    program: Program,
    bindings: tuple[Binding, ...],
    kinds: Kinds,
    layout: Mapping[str, Shape],
    container: Container,
    whole: bool,
) -> Calling:
    counts = usage.counts(program) if bindings else set()

    def shape(binding: Binding) -> Shape:
        if binding.name in layout or (kinds[binding.input] == "matrix" and binding.axis is binding.element is None):
            return layout.get(binding.name, "given")
        is_count = binding.axis is not None or kinds[binding.input] == "count" or binding.name in counts
        return "int" if whole or is_count else "float"

    return Calling(tuple(replace(binding, shape=shape(binding)) for binding in bindings), container)
