"""Letting an array of one element serve as a number, in the places where NumPy allowed that before 2.4."""

from __future__ import annotations

import ast
import builtins
import cmath
import math
from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np


class Rewriter(ast.NodeTransformer):
    """Passes each called function, each target of `x[i] = ...` and each left side of `%` through a stand-in."""

    def visit_Call(self, node: ast.Call) -> ast.AST:
        self.generic_visit(node)
        if isinstance(node.func, ast.Name) and node.func.id == "map" and len(node.args) > 1:
            node.args[0] = _through(_function, node.args[0])
        if not (isinstance(node.func, ast.Attribute) and ast.unparse(node.func).startswith("__gdbridge__.")):
            node.func = _through(_function, node.func)
        elif node.func.attr == "percent":  # how staging writes `template % values` where printing is logged
            node.args[1] = _through(_template, node.args[1])
        return node

    def visit_Subscript(self, node: ast.Subscript) -> ast.AST:
        self.generic_visit(node)
        if isinstance(node.ctx, ast.Store):
            node.value = _through(_target, node.value)
        return node

    def visit_BinOp(self, node: ast.BinOp) -> ast.AST:
        self.generic_visit(node)
        if isinstance(node.op, ast.Mod):
            node.left = _through(_template, node.left)
        return node


def _through(stand_in: Callable[[Any], Any], node: ast.expr) -> ast.expr:
    """Return a call of `stand_in` on an expression, having made it a built-in so that staged code finds it."""
    name = f"__gdbridge{stand_in.__name__}__"
    setattr(builtins, name, stand_in)
    return ast.copy_location(ast.Call(ast.Name(name, ast.Load()), [node], []), node)


def _is_single(value: Any) -> bool:
    return isinstance(value, np.ndarray) and value.size == 1


class _Number:
    """An array of one element that converts to a number, and prints as the array does."""

    def __init__(self, array: Any) -> None:
        self.array = array

    def __float__(self) -> float:
        return float(self.array.item())

    def __int__(self) -> int:
        return int(self.array.item())

    def __complex__(self) -> complex:
        return complex(self.array.item())

    def __str__(self) -> str:
        return str(self.array)

    def __repr__(self) -> str:
        return repr(self.array)


def _number(value: Any) -> Any:
    return _Number(value) if _is_single(value) else value


def _with_numbers(function: Callable[..., Any], *arguments: Any, **options: Any) -> Any:
    try:
        return function(*arguments, **options)
    except TypeError as error:
        try:
            return function(*map(_number, arguments), **options)
        except TypeError:
            raise error from None


class _Template(str):
    def __mod__(self, values: Any) -> str:
        if type(values) is dict:
            return str(self) % {name: _number(value) for name, value in values.items()}
        if isinstance(values, tuple):
            return str(self) % tuple(map(_number, values))
        text: str = _with_numbers(str(self).__mod__, values)
        return text


class _Target:
    """An array, each element of which can be set to an array of one element."""

    __slots__ = ("array",)

    def __init__(self, array: Any) -> None:
        self.array = array

    def __getitem__(self, index: Any) -> Any:
        return self.array[index]

    def __setitem__(self, index: Any, value: Any) -> None:
        try:
            self.array[index] = value
        except (TypeError, ValueError):
            if not _is_single(value) or np.ndim(self.array[index]):
                raise
            self.array[index] = value.item()


_TAKE_NUMBERS: list[Any] = [float, int, complex, *filter(callable, [*vars(math).values(), *vars(cmath).values()])]
# Functions are looked up by id, since not all that can be called can be hashed.
_STAND_INS: dict[int, Callable[..., Any]] = {id(each): partial(_with_numbers, each) for each in _TAKE_NUMBERS}
_STAND_INS[id(math.fsum)] = lambda values: math.fsum(map(_number, values))


def _function(function: Any) -> Any:
    return _STAND_INS.get(id(function), function)


def _target(container: Any) -> Any:
    return _Target(container) if isinstance(container, (np.ndarray, np.flatiter)) else container


def _template(left: Any) -> Any:
    return _Template(left) if type(left) is str else left
