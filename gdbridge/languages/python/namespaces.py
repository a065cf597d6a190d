"""The scopes of a Python program's files, and which variable or definition a name may mean in each."""

import ast
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from functools import cached_property

from gdbridge.languages.python.parse import last_name, names_in, nodes_in
from gdbridge.languages.python.sharing import BUILT_IN, NUMBERS

Function = ast.FunctionDef | ast.Lambda
Definition = Function | ast.ClassDef


@dataclass(eq=False)
class Scope:
    """A file or a function. `owner` is the class of a method."""

    node: ast.Module | Function
    parent: "Scope | None" = None
    owner: ast.ClassDef | None = None
    nodes: list[ast.AST] = field(default_factory=list)  # less those inside its functions

    @property
    def file(self) -> "Scope":
        return self.parent.file if self.parent else self

    @cached_property
    def parameters(self) -> list[str]:
        if isinstance(self.node, ast.Module):
            return []
        given = self.node.args
        return [a.arg for a in (*given.posonlyargs, *given.args, given.vararg, *given.kwonlyargs, given.kwarg) if a]

    @cached_property
    def variables(self) -> set[str]:
        stored = {n.id for n in self.nodes if isinstance(n, ast.Name) and not isinstance(n.ctx, ast.Load)}
        declared = {name for n in self.nodes if isinstance(n, ast.Global | ast.Nonlocal) for name in n.names}
        return stored.union(self.parameters) - declared

    @property
    def prefix(self) -> str:
        return f"{id(self)}:"

    def key(self, name: str) -> str:
        """Return what tells the variable that a name means here from all others in the program."""
        return self.parent.key(name) if self.parent and name not in self.variables else self.prefix + name


class Namespaces:
    """The scopes and definitions of several files, each given under its module's name."""

    def __init__(self, files: Mapping[str, ast.Module]) -> None:
        self._own_modules = {part for name in files for part in name.split(".")}
        self.scopes: dict[ast.AST, Scope] = {}
        self.homes: dict[Definition, Scope] = {}
        self.definitions: dict[str, list[Definition]] = {}
        self.libraries: set[str] = set()  # the keys of names that are imported from elsewhere
        self.imported: set[str] = set()  # and of those that are imported from one of these files
        self.constants: set[str] = set()  # and of the globals that nothing can change in place
        for tree in files.values():
            self._add(Scope(tree))
        for tree in files.values():
            self._note_imports(self.scopes[tree])
            self.constants |= set(map(self.scopes[tree].key, _constants(tree)))

    def is_own(self, node: ast.Import | ast.ImportFrom, alias: ast.alias) -> bool:
        """Return whether an import is from one of the files."""
        return (getattr(node, "module", None) or alias.name).split(".")[0] in self._own_modules

    def _add(self, scope: Scope) -> None:
        self.scopes[scope.node] = scope
        body = scope.node.body
        scope.nodes = [inner for node in (body if isinstance(body, list) else [body]) for inner in run_with(node)]
        owners: dict[ast.AST, ast.ClassDef]
        owners = {member: n for n in scope.nodes if isinstance(n, ast.ClassDef) for member in n.body}
        for node in scope.nodes:
            if isinstance(node, Definition):
                self.homes[node] = scope
            if isinstance(node, ast.FunctionDef | ast.ClassDef):
                self.definitions.setdefault(node.name, []).append(node)
            if isinstance(node, Function):
                self._add(Scope(node, scope, owners.get(node)))

    def _note_imports(self, file: Scope) -> None:
        for node in (n for n in nodes_in(file.node) if isinstance(n, ast.Import | ast.ImportFrom)):
            for alias in node.names:
                is_own, name = self.is_own(node, alias), (alias.asname or alias.name).split(".")[0]
                (self.imported if is_own else self.libraries).add(file.key(name))
                if is_own and alias.asname:
                    self.definitions.setdefault(name, []).extend(self.definitions.get(alias.name, [])[:])
        if file.key("*") in self.imported:  # which may have given any name that the file does not set
            unset = names_in(file.node) - file.variables - BUILT_IN
            self.imported |= set(map(file.key, unset)) - self.libraries


def run_with(node: ast.AST) -> Iterator[ast.AST]:
    """Yield a node and those below it, but not the bodies of functions, which run only when they are called."""
    pending = [node]
    for each in pending:
        yield each
        is_function = isinstance(each, Function)
        pending += [each.args, *getattr(each, "decorator_list", ())] if is_function else ast.iter_child_nodes(each)  # type: ignore[attr-defined]


def _constants(tree: ast.Module) -> set[str]:
    """Return the globals that only ever hold numbers, text or functions."""
    fixed = {node.name for node in tree.body if isinstance(node, ast.FunctionDef)}
    others = {name for node in nodes_in(tree) if isinstance(node, ast.Global) for name in node.names}
    for node in (node for node in tree.body if not isinstance(node, ast.FunctionDef | ast.ClassDef)):
        is_fixed = isinstance(node, ast.Assign) and is_immutable(node.value, fixed - others)
        (fixed if is_fixed else others).update(names_in(node, ast.Store))
    return fixed - others


def is_immutable(node: ast.AST, constants: set[str]) -> bool:
    """Return whether nothing can change an expression's value in place."""
    if isinstance(node, ast.BinOp | ast.UnaryOp | ast.Tuple):
        return all(is_immutable(n, constants) for n in ast.iter_child_nodes(node) if isinstance(n, ast.expr))
    if isinstance(node, ast.Subscript):
        return is_immutable(node.value, constants)
    if isinstance(node, ast.Name):
        return node.id in constants
    return isinstance(node, ast.Constant | ast.Lambda) or last_name(node) in (*NUMBERS, "pi")
