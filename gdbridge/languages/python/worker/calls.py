"""Calling staged code on every case of a request."""

from __future__ import annotations

import builtins
import importlib
import json
import os
import sys
import traceback
import warnings
from collections import defaultdict
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

from gdbridge.execution import wire
from gdbridge.languages.python.worker import loading, unattended
from gdbridge.languages.python.worker.convert import argument_maker, as_value, named_outputs
from gdbridge.languages.python.worker.hooks import Hooks
from gdbridge.languages.python.worker.objects import MethodCall
from gdbridge.languages.python.worker.old_numpy import run_with_idioms
from gdbridge.languages.python.worker.records import Records
from gdbridge.model.value import Opaque, Value

# The old idioms that each staged program has needed. They depend on the form in which it gets its inputs.
_IDIOMS: dict[str, dict[str, str]] = defaultdict(dict)
loading.allow_imports()


def answer(request_file: Path) -> None:
    request = wire.read(np.fromfile(request_file))
    plan = json.loads(str(request["plan"][0]))
    count = plan["count"]
    home = Path.cwd()
    os.chdir(plan["folder"])
    sys.path.insert(0, plan["folder"])
    importlib.invalidate_caches()
    idioms = _IDIOMS[str([plan[key] for key in ("folder", "shapes", "container")])]
    makers = {name: argument_maker(request[name], shape, plan["container"]) for name, shape in plan["shapes"].items()}
    if "points" in request:
        makers["points"] = argument_maker(request["points"], "flat", "array")
    if "calls" in request:
        plan["calls"] = str(request["calls"][0]), request["call_limits"].elements(0)
    columns: dict[str, list[Value | wire.Absent]] = defaultdict(lambda: [wire.Absent()] * count)
    random = False
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        for case in range(count):
            items = run_with_idioms(partial(_run_case, plan, makers, case), idioms)
            random |= bool(items.pop("random"))
            for name, item in items.items():
                columns[name][case] = item
    sys.path.remove(plan["folder"])
    os.chdir(home)
    with open(f"{request_file}.reply", "wb") as file:
        wire.write(file, {**columns, "random": [np.array(float(random))], "id": [request["id"][0]]})


def _run_case(plan: dict[str, Any], makers: dict[str, Any], case: int) -> dict[str, Value]:
    """Return the items of one case. It gets fresh modules, so that nothing carries over from the last."""
    for helper in plan["helpers"]:
        sys.modules.pop(helper, None)
    hooks = Hooks(plan["answers"], plan["printed_limit"])
    hooks.records = plan["records"] and Records(*plan["records"])
    if plan["draws"]:
        from gdbridge.languages.python.worker.draws import Draws

        hooks.shared_draws = Draws(*plan["draws"])
    if "calls" in plan:
        from gdbridge.languages.python.worker.driving import Driving

        hooks.driving = Driving(*plan["calls"])
    unattended.install(hooks)
    vars(builtins)["__gdbridge__"] = hooks
    module: dict[str, Any] = {"__name__": "__main__", "__file__": plan["file"]}
    try:
        file = os.path.join(plan["folder"], plan["module"] + loading.SUFFIX)
        code = loading.StagedLoader(plan["module"], file).get_code(plan["module"])
        outer = {name[6:]: make(case) for name, make in makers.items() if name.startswith("outer.")}
        if plan["entry"]:
            module |= outer
            exec(code, module)
            module |= outer
            outputs = _call(module, plan, makers, case, hooks)
        else:
            hooks.replacements = outer
            try:
                exec(code, module)
            except SystemExit as leaving:  # the usual way for a script to end
                if leaving.code or not (hooks.prints.items() or any(name in module for name in plan["outputs"])):
                    raise
            if hooks.driving:
                hooks.driving.finish()
            outputs = {name: _variable(module[name]) for name in plan["outputs"] if name in module}
        items = {f"out.{name}": item for name, item in outputs.items()} | hooks.kept
    except BaseException as error:
        items = {"error": _describe(error)}
    items["random"] = np.array(hooks.random)
    if hooks.shared_draws and (log := hooks.shared_draws.log()):
        items["random"], items["draws"] = np.array(True), log if plan["logs_draws"] else ()
        items["ranges"] = hooks.shared_draws.ranges()
    if hooks.reached:
        items["reached"] = " ".join(map(str, hooks.reached))
    if hooks.records:
        items["records"] = hooks.records.items()
    if plan["prints"]:
        items["prints"] = hooks.prints.items()
    return items | {"printed": hooks.printed()} if hooks.pieces else items


def _variable(value: Any) -> Value:
    """Return a script's variable. Objects are tools rather than results, and may be very large."""
    is_data = isinstance(value, (int, float, complex, str, list, tuple, dict)) or hasattr(value, "shape")
    try:
        return as_value(value, consume=False) if is_data else Opaque("an object")
    except RecursionError:
        return Opaque("a value that is nested too deeply")


def _call(
    module: dict[str, Any], plan: dict[str, Any], makers: dict[str, Any], case: int, hooks: Hooks
) -> dict[str, Value]:
    arguments = {name[3:]: make(case) for name, make in makers.items() if name.startswith("in.")}
    positional = plan["positional"]
    owner, _, method = plan["entry"].partition(".")
    function = MethodCall(module[owner], method) if method else module[owner]
    returned = function(
        *(arguments[name] for name in positional), **{k: v for k, v in arguments.items() if k not in positional}
    )
    if plan["outputs"]:
        return named_outputs(returned, plan["outputs"], makers["points"](case) if "points" in makers else None)
    # It returns nothing, so its results may be the arguments that it changes, or the attributes that it sets.
    after = {n: as_value(v) for n, v in arguments.items() if isinstance(v, (list, dict)) or hasattr(v, "shape")}
    before = {name: as_value(makers[f"in.{name}"](case)) for name in after}
    attributes = function.results() if method else {}
    changed = [name for name in after if not wire.same_bits(before[name], after[name])]
    hooks.kept["changed"] = " ".join([*attributes, *changed])
    return attributes | after


def _describe(error: BaseException) -> str:
    """Return an error as the Octave driver does: "file<tab>line" frames, innermost first, a blank line, the message."""
    frames = [(frame.f_code.co_filename, line) for frame, line in traceback.walk_tb(error.__traceback__)][::-1][:200]
    places = "".join(f"{file}\t{line}\n" for file, line in frames if file.endswith(loading.SUFFIX))
    if isinstance(error, SystemExit):
        return f"{places}\nthe code calls exit, which ends Python before there is a result. Use return"
    if isinstance(error, unattended.NeedsPerson):
        return f"{places}\n{error}"
    return f"{places}\n{type(error).__name__}: {str(error)[:2000]}"
