"""Values and runs as plain data for JSON. Users keep these, so every later release must read this form."""

import dataclasses
from collections.abc import Mapping
from typing import Any

import numpy as np

from gdbridge.model.run import Draw, Origin, Run, Series, Words
from gdbridge.model.value import Formula, Lookup, Opaque, Polynomial, Sampled, Shaped, Sparse, Value, shaped

_TYPES = {
    "float64",
    "float32",
    "complex128",
    "bool",
    "object",
    *(f"{u}int{n}" for u in ("", "u") for n in (8, 16, 32, 64)),
}


def plain(value: Value) -> Any:
    """Return a value as text, None, or a table whose `kind` says what it holds. Numbers are listed row by row."""
    match value:
        case np.ndarray():
            flat = np.asarray(value).ravel()
            numbers = (flat.view(float) if np.iscomplexobj(flat) else flat).tolist()
            kind = "polynomial" if isinstance(value, Polynomial) else "array"
            return {"kind": kind, "type": value.dtype.name, "shape": value.shape, "numbers": numbers}
        case Shaped():
            return {"kind": value.holder, "shape": value.shape, "entries": [*map(plain, value)]}
        case tuple():
            return {"kind": "list", "entries": [*map(plain, value)]}
        case Mapping():
            fields = {name: plain(entry) for name, entry in value.items()}
            return {"kind": "lookup" if isinstance(value, Lookup) else "record", "fields": fields}
        case Sparse():
            return {
                "kind": "sparse",
                "shape": value.shape,
                "places": plain(value.places),
                "numbers": plain(value.numbers),
            }
        case Sampled():
            return {
                "kind": "sampled",
                "points": plain(value.points),
                "values": plain(value.values),
                "failure": value.failure,
            }
        case Formula():
            return {"kind": "function", "text": value.text, "code": value.code}
        case Opaque():
            return {"kind": "opaque", "what": value.what, "why": value.why}
    return value


def value_of(data: Any) -> Any:
    """Return the value that `plain` has made this from. Raises ValueError, KeyError or TypeError if it has not."""
    match data and isinstance(data, dict) and data["kind"]:
        case "array" | "polynomial" if data["type"] in _TYPES:
            is_complex = data["type"] == "complex128"
            flat = (
                np.array(data["numbers"], float).view(complex)
                if is_complex
                else np.array(data["numbers"], data["type"])
            )
            return flat.reshape(data["shape"]).view(Polynomial if data["kind"] == "polynomial" else np.ndarray)
        case "cell" | "struct" | "char":
            return shaped(map(value_of, data["entries"]), data["kind"], tuple(data["shape"]))
        case "list":
            return tuple(map(value_of, data["entries"]))
        case "record" | "lookup":
            fields = {name: value_of(entry) for name, entry in data["fields"].items()}
            return Lookup(fields) if data["kind"] == "lookup" else fields
        case "sparse":
            return Sparse((data["shape"][0], data["shape"][1]), value_of(data["places"]), value_of(data["numbers"]))
        case "sampled":
            return Sampled(value_of(data["points"]), value_of(data["values"]), data["failure"])
        case "function":
            return Formula(data["text"], data["code"], is_spelled=data["code"] == f"value = {data['text']};")
        case "opaque":
            return Opaque(data["what"], data["why"])
    if data is None or isinstance(data, str):
        return data
    raise ValueError("it holds no value of gdbridge's")


def plain_run(run: Run) -> dict[str, Any]:
    """Return what a run gave, with nothing that could quote its code: neither its printed text nor its errors."""
    origins = {name: dataclasses.asdict(origin) | {"expression": ("", "")} for name, origin in run.origins.items()}
    data = {
        "outputs": {name: plain(value) for name, value in run.outputs.items()},
        "origins": origins,
        "loops": [{name: [plain(s.rows), s.start] for name, s in loop.items()} for loop in run.loops],
        "failed": bool(run.error),
        "words": [list(run.words.said), sorted(run.words.chosen), sorted(run.words.possible)],
        "given": {name: plain(value) for name, value in run.given.items()},
        "random": run.random,
        "draws": run.draws,
        "ranges": plain(run.ranges),
        "no_steps": run.no_steps,
    }
    return {name: entry for name, entry in data.items() if entry}


def run_of(data: Mapping[str, Any]) -> Run:
    said, chosen, possible = data.get("words", ((), (), ()))
    return Run(
        outputs={name: value_of(value) for name, value in data.get("outputs", {}).items()},
        origins={
            name: Origin(**origin | {"expression": ("", ""), "directions": tuple(origin["directions"])})
            for name, origin in data.get("origins", {}).items()
        },
        loops=tuple(
            {n: Series(value_of(rows), start) for n, (rows, start) in loop.items()} for loop in data.get("loops", ())
        ),
        error="The reference fails on these inputs." if data.get("failed") else None,
        words=Words(tuple(said), frozenset(chosen), frozenset(possible)),
        given={name: value_of(value) for name, value in data.get("given", {}).items()},
        random=data.get("random", False),
        draws=tuple(Draw(kind, tuple(sizes), place) for kind, sizes, place in data.get("draws", ())),
        ranges=value_of(data.get("ranges")),
        no_steps=data.get("no_steps", ""),
    )
