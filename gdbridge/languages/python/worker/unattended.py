"""Running code with nobody at the keyboard: plots and pauses do nothing, prompts take --answer."""

from __future__ import annotations

import builtins
import sys
import time
from typing import Any

import numpy as np

from gdbridge.languages.python.worker.hooks import Hooks
from gdbridge.languages.python.worker.placeholders import Placeholder
from gdbridge.languages.python.worker.stand_ins import StandIns, display

_NUMPY_ERRORS = np.geterr()
_STAND_INS = StandIns()


class NeedsPerson(BaseException):
    """Not an Exception, so that a retry loop around input() cannot swallow it."""


def install(hooks: Hooks) -> None:
    """Tie prompts and printing to one case."""

    def ask(prompt: object = "") -> str:
        for answer in hooks.answers:
            return answer
        raise NeedsPerson(
            f"the code calls input({prompt!r}), and nobody is there to type. Give each reply with --answer"
        )

    _STAND_INS.reset()
    sys.stdout = hooks
    builtins.input = ask
    if np.geterr() != _NUMPY_ERRORS:
        np.seterr(**_NUMPY_ERRORS)


def _refuse_debugger(*_: Any, **__: Any) -> None:
    raise NeedsPerson("the code starts a debugger, which waits for a person at the keyboard. Take that call out")


sys.meta_path.insert(0, _STAND_INS)
sys.breakpointhook = _refuse_debugger
# Clocks stand still, as Octave's do, so that a printed running time is no difference.
_NOW = time.time()
vars(time).update(dict.fromkeys(("time", "perf_counter", "process_time", "clock"), lambda: _NOW), sleep=lambda _: None)
vars(builtins).update(display=display, get_ipython=Placeholder())
