"""Reading each method of a class as a function that makes an object and calls the method on it.

Its parameters are those of the method and of the constructor. The object's attributes are variables such as `self.w`.
"""

import ast
import copy
from collections.abc import Iterator, Mapping, Sequence

from gdbridge.names import OWN


def methods_as_functions(top: Sequence[ast.stmt]) -> Iterator[ast.FunctionDef]:
    """Yield a function named `Class.method` for each method, with those that a class inherits within the file."""
    classes = {node.name: node for node in top if isinstance(node, ast.ClassDef)}
    for name, definition in classes.items():
        members = list(_members(definition, classes))
        methods = {node.name: node for node in members if isinstance(node, ast.FunctionDef)}
        settings = _taken(methods["__init__"], members) if "__init__" in methods else _fields(definition, members)
        for method in methods.values():
            decorators = {ast.unparse(node) for node in method.decorator_list}
            own = _parameters(method, has_owner=False) if "staticmethod" in decorators else _taken(method, members)
            given = {} if decorators & {"staticmethod", "classmethod"} else settings
            # Data that the constructor must have comes first, and its settings last.
            every = (
                {n: d for n, d in given.items() if d is None} | own | {n: d for n, d in given.items() if n not in own}
            )
            owners = {name, *(p.arg for p in method.args.args[:1] if "staticmethod" not in decorators)}
            function = _Attributes(name, owners, methods).visit(copy.deepcopy(method))
            function.name = f"{name}.{method.name}"
            function.args = ast.arguments([], [], None, [ast.arg(n) for n in every], list(every.values()), None, [])
            yield function


def _members(definition: ast.ClassDef, classes: Mapping[str, ast.ClassDef]) -> Iterator[ast.stmt]:
    others = {name: other for name, other in classes.items() if other is not definition}
    for base in reversed(definition.bases):
        if isinstance(base, ast.Name) and base.id in others:
            yield from _members(others[base.id], others)
    yield from definition.body


def _taken(method: ast.FunctionDef, members: list[ast.stmt]) -> dict[str, ast.expr | None]:
    """Return a method's parameters, with those of the method that it overrides if it passes its **kwargs on to that."""
    own, kwargs = _parameters(method), method.args.kwarg
    earlier = members[: members.index(method)]
    overridden = [node for node in earlier if isinstance(node, ast.FunctionDef) and node.name == method.name]
    for call in ast.walk(method) if kwargs and overridden else ():
        match call:
            case ast.Call(func=ast.Attribute(attr=method.name, value=base), keywords=keywords) if kwargs and any(
                keyword.arg is None and ast.unparse(keyword.value) == kwargs.arg for keyword in keywords
            ):
                # Base.__init__(self, ...) names the object, which super().__init__(...) does not.
                filled = sum(not isinstance(each, ast.Starred) for each in call.args) - isinstance(base, ast.Name)
                rest = list(_taken(overridden[-1], earlier).items())[max(filled, 0) :]
                fixed = {*own, *(keyword.arg for keyword in keywords)}
                return own | {name: default for name, default in rest if name not in fixed}
    return own


def _parameters(method: ast.FunctionDef, has_owner: bool = True) -> dict[str, ast.expr | None]:
    """Return each parameter with its default."""
    positional, defaults = method.args.posonlyargs + method.args.args, method.args.defaults
    pairs = list(zip(positional, [*[None] * (len(positional) - len(defaults)), *defaults], strict=True))
    return {
        p.arg: d for p, d in [*pairs[has_owner:], *zip(method.args.kwonlyargs, method.args.kw_defaults, strict=True)]
    }


def _fields(definition: ast.ClassDef, members: list[ast.stmt]) -> dict[str, ast.expr | None]:
    """Return the parameters of a dataclass."""
    is_dataclass = any("dataclass" in ast.unparse(node) for node in definition.decorator_list)
    return {
        ast.unparse(node.target): node.value for node in members if isinstance(node, ast.AnnAssign) and is_dataclass
    }


class _Attributes(ast.NodeTransformer):
    """Makes one name of `self.w`, and the name `Class.step` of `self.step`. `return self` returns nothing."""

    def __init__(self, name: str, owners: set[str], methods: Mapping[str, ast.FunctionDef]) -> None:
        self.name, self.owners, self.methods = name, owners, methods

    def _is_owner(self, node: ast.AST | None) -> bool:
        return isinstance(node, ast.Name) and node.id in self.owners

    def visit_Attribute(self, node: ast.Attribute) -> ast.AST:
        if not self._is_owner(node.value):
            return self.generic_visit(node)
        name = f"{self.name}.{node.attr}" if node.attr in self.methods else OWN + node.attr
        return ast.copy_location(ast.Name(name, node.ctx), node)

    def visit_Call(self, node: ast.Call) -> ast.AST:
        """Pass a method the attributes that it sets as arguments, and those that it reads as keywords."""
        is_own = isinstance(node.func, ast.Attribute) and self._is_owner(node.func.value)
        called = [node.func.attr] if isinstance(node.func, ast.Attribute) and is_own else []
        self.generic_visit(node)
        for name in called:
            inner = list(ast.walk(self.methods[name])) if name in self.methods else []
            stored = {n.value for n in inner if isinstance(n, ast.Subscript) and isinstance(n.ctx, ast.Store)}
            stored |= {
                n.value.func.value
                for n in inner
                if isinstance(n, ast.Expr) and isinstance(n.value, ast.Call) and isinstance(n.value.func, ast.Attribute)
            }
            for each in (n for n in inner if isinstance(n, ast.Attribute) and self._is_owner(n.value)):
                variable = ast.copy_location(ast.Name(OWN + each.attr, ast.Load()), node)
                if each.attr in self.methods:
                    called += [each.attr] * (each.attr not in called)
                elif isinstance(each.ctx, ast.Store) or each in stored:
                    node.args.append(variable)
                else:
                    node.keywords.append(ast.keyword(None, variable))
        return node

    def visit_Return(self, node: ast.Return) -> ast.AST:
        return ast.copy_location(ast.Return(None), node) if self._is_owner(node.value) else self.generic_visit(node)
