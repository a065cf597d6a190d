"""Calling a method as a function: the object is made from the arguments that its constructor takes."""

from __future__ import annotations

import inspect
from typing import Any

from gdbridge.execution import wire
from gdbridge.languages.python.worker.convert import as_value
from gdbridge.model.value import Opaque, Value


class MethodCall:
    """After the call, `results` gives the attributes that the method has set."""

    def __init__(self, owner: Any, name: str) -> None:
        self._owner, self._name = owner, name
        self._constructed: dict[str, Value] = {}

    def __call__(self, **arguments: Any) -> Any:
        if not isinstance(inspect.getattr_static(self._owner, self._name), (staticmethod, classmethod)):
            self._owner = self._owner(**_taken_by(self._owner, "__init__", arguments))
            self._constructed = self._attributes()
        return getattr(self._owner, self._name)(**_taken_by(self._owner, self._name, arguments))

    def _attributes(self) -> dict[str, Value]:
        public = (name for name in getattr(self._owner, "__dict__", ()) if not name.startswith("__"))
        return {f"self.{name}": as_value(getattr(self._owner, name), consume=False) for name in public}

    def results(self) -> dict[str, Value]:
        """Return the attributes that are new or changed."""
        attributes = {} if isinstance(self._owner, type) else self._attributes()
        return {
            name: value
            for name, value in attributes.items()
            if not (isinstance(value, Opaque) or wire.same_bits(value, self._constructed.get(name)))
        }


def _taken_by(owner: Any, method: str, arguments: dict[str, Any]) -> dict[str, Any]:
    """Return the arguments that a method names, or that its **kwargs can pass on to a method that it overrides."""
    names: set[str] = set()
    for base in (owner if isinstance(owner, type) else type(owner)).__mro__[:-1]:
        if method in vars(base):
            parameters = inspect.signature(getattr(base, method)).parameters
            names.update(parameters)
            if not any(each.kind == each.VAR_KEYWORD for each in parameters.values()):
                break
    return {name: value for name, value in arguments.items() if name in names}
