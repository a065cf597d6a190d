"""Finding the globals that a top-level statement may change: through aliases, loop variables, calls and imports.

The answer errs towards too many. The order of statements is ignored, and a name means every definition that has it.
The program's own functions are looked into, and a library's are judged by how they are called.
"""

import ast
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass, field

from gdbridge.languages.python import sharing
from gdbridge.languages.python.effects import SHOWING, root_name
from gdbridge.languages.python.namespaces import Definition, Function, Namespaces, Scope, is_immutable, run_with
from gdbridge.languages.python.parse import last_name
from gdbridge.languages.python.sharing import WITHIN, Links, Shares, any_of
from gdbridge.languages.usage import DRAWING

ANYTHING = "<anything>"  # is changed by a statement whose reach is unknown
OTHER_FILES = "<other files>"  # stands for all the globals of the program's other files
_ON_CALL = "!"  # before a key, among what a value holds: calling the value changes that object
_IN_PLACE = ("inplace", "overwrite", "copy")  # start the keywords that let a library work on what it is given
_UNBOUNDED = ("globals", "vars", "exec")


@dataclass
class _Effects:
    """What some code may do. Those of a function hold no keys of its locals, other than its parameters."""

    changed: set[str] = field(default_factory=set)
    called: set[str] = field(default_factory=set)
    returned: Shares = field(default_factory=Shares)
    links: Links = field(default_factory=Links)


class Changes:
    """The changes that a program's files make. What the `entry` does to globals when a file tries it out is none."""

    def __init__(self, files: Mapping[str, ast.Module], entry: Collection[ast.AST]) -> None:
        self.names = Namespaces(files)
        self._entry = entry
        self._of_function: dict[Function, _Effects | None] = {}

    def in_file(self, tree: ast.Module, body: Iterable[ast.stmt]) -> dict[ast.stmt, set[str]]:
        """Return the names that each of these top-level statements may change."""
        file, links = self.names.scopes[tree], Links()
        for key in self.names.imported:
            links.bind(key, Shares.of(OTHER_FILES))
        found = {node: _Effects(links=links) for node in body}
        for node, effects in found.items():
            _Reader(self, file, effects).read(run_with(node))
        return {node: self._names_changed(file, effects) for node, effects in found.items()}

    def _names_changed(self, file: Scope, effects: _Effects) -> set[str]:
        on_call = {key[1:] for key in effects.links.reached(effects.called) if key.startswith(_ON_CALL)}
        reached = (key for key in effects.links.reached(effects.changed | on_call) if not key.startswith(_ON_CALL))
        keys = {key.removesuffix(WITHIN) for key in reached} - self.names.constants
        return {
            k.removeprefix(file.prefix) if k.startswith(file.prefix) or k == ANYTHING else OTHER_FILES for k in keys
        }

    def of_function(self, function: Function) -> _Effects:
        scope = self.names.scopes[function]
        if function not in self._of_function:
            self._of_function[function] = None
            self._of_function[function] = self._summary(scope)
        # While it is being read, a function that calls itself may do anything to its arguments.
        given = any_of(Shares.of(scope.key(name)) for name in scope.parameters).part
        return self._of_function[function] or _Effects(set(given.every), set(given.every), given)

    def _summary(self, scope: Scope) -> _Effects:
        own = _Effects()
        reader = _Reader(self, scope, own)
        reader.read(scope.nodes)
        if isinstance(scope.node, ast.Lambda):
            own.returned = reader.value(scope.node.body)
        parameters = any_of(Shares.of(scope.key(name)) for name in scope.parameters).every

        def seen(keys: Iterable[str]) -> frozenset[str]:
            """Return what a caller can see of these keys. A closure that changes its own state may change anything."""
            reached = own.links.reached(set(keys))
            escapes = any(key.startswith(_ON_CALL + scope.prefix) for key in reached)
            outer = {key for key in reached if not key.removeprefix(_ON_CALL).startswith(scope.prefix)}
            return frozenset(outer | (reached & parameters) | ({_ON_CALL + ANYTHING} if escapes else set()))

        on_call = {key[1:] for key in own.links.reached(own.called) if key.startswith(_ON_CALL)}
        called = {key for key in seen(own.called) if not key.startswith(_ON_CALL)}
        found = _Effects(set(seen(own.changed | on_call)), called)
        found.returned = Shares(seen(own.returned.itself), seen(own.returned.within))
        for key in own.links:
            if not key.startswith(scope.prefix) or (key in parameters and key.endswith(WITHIN)):
                found.links[key] |= seen([key])
        if scope.node in self._entry:
            found.changed &= parameters
            found.called &= parameters
        return found


class _Reader:
    """Adds what the code of one scope does to `effects`."""

    def __init__(self, changes: Changes, scope: Scope, effects: _Effects) -> None:
        self._changes, self._names, self._scope, self._effects = changes, changes.names, scope, effects
        self._discarded: set[ast.AST] = set()
        self._values: dict[ast.AST, Shares] = {}

    def read(self, nodes: Iterable[ast.AST]) -> None:
        """Note the effects of these nodes, of which each comes before those below it."""
        for node in nodes:
            match node:
                case ast.Expr():
                    self._discarded.add(node.value)
                case ast.Call():
                    self.value(node)
                case ast.Assign():
                    for target in node.targets:
                        self._assign(target, self.value(node.value))
                case ast.AnnAssign(value=ast.expr() as value) | ast.NamedExpr(value=value):
                    self._assign(node.target, self.value(value))
                case ast.AugAssign():
                    self._effects.changed |= self.value(node.target).itself
                    if isinstance(node.op, ast.Add | ast.BitOr):  # which may extend a list or a dict
                        self._effects.links.store(self.value(node.target), self.value(node.value).copied)
                case ast.For() | ast.comprehension():
                    self._assign(node.target, self.value(node.iter).part)
                case ast.withitem(optional_vars=ast.expr() as target):
                    self._assign(target, self.value(node.context_expr).part)
                case ast.Subscript(ctx=ast.Store() | ast.Del()) | ast.Attribute(ctx=ast.Store() | ast.Del()):
                    self._effects.changed |= self.value(node.value).itself
                case ast.Global() | ast.Nonlocal():
                    self._effects.changed.update(map(self._scope.key, set(node.names) & self._assigned()))
                case ast.Return(value=ast.expr() as value):
                    self._effects.returned |= self.value(value)
                case ast.Yield(value=ast.expr() as value) | ast.YieldFrom(value=value):
                    self._effects.returned |= self.value(value).held
                case ast.FunctionDef() | ast.ClassDef():
                    for decorator in node.decorator_list:
                        self._effects.called |= self.value(decorator).every

    def _assigned(self) -> set[str]:
        return {n.id for n in self._scope.nodes if isinstance(n, ast.Name) and not isinstance(n.ctx, ast.Load)}

    def _assign(self, target: ast.expr, value: Shares) -> None:
        if isinstance(target, ast.Name):
            self._effects.links.bind(self._scope.key(target.id), value)
        elif isinstance(target, ast.Subscript | ast.Attribute):
            self._effects.links.store(self.value(target.value), value)
        else:
            for element in getattr(target, "elts", None) or [getattr(target, "value", None)]:
                if element:
                    self._assign(element, value.part)

    def value(self, node: ast.AST) -> Shares:
        """Return what an expression's value may share, and note the effects of a call."""
        if node not in self._values:
            self._values[node] = self._call(node) if isinstance(node, ast.Call) else self._plain_value(node)
        return self._values[node]

    def _plain_value(self, node: ast.AST) -> Shares:
        match node:
            case ast.Name() | ast.Attribute() if self._is_library(node):
                return Shares()
            case ast.Name():
                return Shares.of(self._scope.key(node.id)) | self._as_callback(node)
            case ast.Lambda():
                return self._as_callback(node)
            case ast.Attribute(attr=name) if name in sharing.NUMBERS:
                return Shares()
            case ast.Attribute() | ast.Subscript() | ast.Starred():
                return self.value(node.value).part | self._as_callback(node)
            case ast.BinOp(op=ast.Add() | ast.BitOr()):  # which may join lists or dicts
                return (self.value(node.left) | self.value(node.right)).copied
            case ast.BinOp():  # as in [row] * 3
                return any_of(self.value(n) for n in (node.left, node.right) if isinstance(n, ast.List | ast.Tuple))
            case ast.UnaryOp() | ast.Compare() | ast.JoinedStr():
                return Shares()
        parts = any_of(self.value(n) for n in ast.iter_child_nodes(node) if isinstance(n, ast.expr))
        return parts if isinstance(node, ast.IfExp | ast.BoolOp | ast.NamedExpr) else parts.held

    def _is_library(self, node: ast.AST) -> bool:
        """Return whether this is a library, a name within one, or one of Python's own names."""
        while isinstance(node, ast.Attribute):
            node = node.value
        if not isinstance(node, ast.Name) or (key := self._scope.key(node.id)) in self._names.imported:
            return False
        is_unset = key == self._scope.file.key(node.id) and node.id not in self._scope.file.variables
        is_built_in = node.id in sharing.BUILT_IN and node.id not in self._names.definitions
        return key in self._names.libraries or (is_unset and is_built_in)

    def _definitions(self, node: ast.AST) -> list[Definition]:
        """Return the program's own functions, methods and classes that an expression may name."""
        if isinstance(node, ast.Lambda):
            return [node]
        is_parameter = isinstance(node, ast.Name) and node.id in self._scope.parameters
        if is_parameter or isinstance(node, ast.Call) or self._is_library(node):
            return []
        return self._names.definitions.get(last_name(node), [])

    def _as_callback(self, node: ast.AST) -> Shares:
        """Return the marks of what a function changes, for whoever may call it later."""
        changed: set[str] = set()
        for function in (each for each in self._definitions(node) if not isinstance(each, ast.ClassDef)):
            scope, keys = self._names.scopes[function], self._changes.of_function(function).changed
            changed |= {key for key in keys if not key.startswith(scope.prefix)}
            if scope.owner and isinstance(node, ast.Attribute) and keys - changed:
                changed |= self.value(node.value).every
        return Shares(within=frozenset(_ON_CALL + key for key in changed if not key.startswith(_ON_CALL)))

    def _call(self, call: ast.Call) -> Shares:
        callee = call.func
        owner = self.value(callee.value) if isinstance(callee, ast.Attribute) else Shares()
        if last_name(call) == "super" and self._scope.parameters:
            return Shares.of(self._scope.key(self._scope.parameters[0]))
        given = [*call.args, *(keyword.value for keyword in call.keywords)]
        arguments = any_of(map(self.value, given))
        for function in (d for each in given for d in self._definitions(each) if not isinstance(d, ast.ClassDef)):
            prefix = self._names.scopes[function].prefix
            if any(key.startswith(prefix) for key in self._changes.of_function(function).changed):
                self._effects.changed |= arguments.every  # as in map(scale_in_place, rows)
        if isinstance(callee, ast.Name):  # a variable may have the name of a definition, and hold another function
            self._effects.called |= self.value(callee).every
        found = any_of(self._own_call(each, call, owner, arguments) for each in self._definitions(callee))
        # A method of the program's own may have the name of a list's or an array's.
        is_common = isinstance(callee, ast.Attribute) and callee.attr in {*dir(list), *dir(dict), *sharing.READING}
        if self._definitions(callee) and not is_common:
            return found
        return found | self._other_call(call, owner, arguments)

    def _own_call(self, definition: Definition, call: ast.Call, owner: Shares, arguments: Shares) -> Shares:
        if not isinstance(definition, ast.ClassDef):
            method_of = self._names.scopes[definition].owner
            decorators = set(map(last_name, getattr(definition, "decorator_list", ())))
            is_on_class = any(isinstance(d, ast.ClassDef) for d in self._definitions(getattr(call.func, "value", call)))
            is_bound = (
                method_of and "staticmethod" not in decorators and ("classmethod" in decorators or not is_on_class)
            )
            return self._applied(definition, call, [owner] if is_bound else [])
        made = Shares.of(f"{self._scope.prefix}<object {id(call)}>")
        classes = [definition]
        for each in classes:
            bases = (d for base in each.bases for d in self._definitions(base))
            classes += [base for base in bases if isinstance(base, ast.ClassDef) and base not in classes]
            for member in each.body:
                if isinstance(member, ast.FunctionDef) and member.name in ("__init__", "__post_init__"):
                    self._applied(member, call, [made])
                elif isinstance(member, ast.Assign) and not is_immutable(member.value, set()):
                    made |= Shares.of(self._names.homes[each].key(each.name)).held
        return made | arguments.held

    def _applied(self, function: Function, call: ast.Call, first: list[Shares]) -> Shares:
        """Note a function's effects with the call's arguments in place of its parameters, and return its value."""
        scope, effects = self._names.scopes[function], self._changes.of_function(function)
        positional = [a.arg for a in (*function.args.posonlyargs, *function.args.args)]
        values = [*first, *map(self.value, call.args)]
        passed = dict(zip(positional, values, strict=False))
        passed |= {keyword.arg: self.value(keyword.value) for keyword in call.keywords if keyword.arg}
        unplaced = [
            *values[len(positional) :],
            *(value for name, value in passed.items() if name not in scope.parameters),
        ]
        unplaced += [self.value(k.value).part for k in call.keywords if not k.arg]
        unplaced += [self.value(argument) for argument in call.args if isinstance(argument, ast.Starred)]
        defaults = dict(zip(positional[::-1], function.args.defaults[::-1], strict=False))
        home = _Reader(self._changes, self._names.homes[function], _Effects())
        actual: dict[str, frozenset[str]] = {}
        for name in scope.parameters:
            default = home.value(defaults[name]) if name in defaults and name not in passed else Shares()
            value = passed.get(name, any_of(unplaced).part | default)
            actual |= {scope.key(name): value.itself, scope.key(name) + WITHIN: value.within}

        def here(keys: Iterable[str]) -> frozenset[str]:
            return frozenset().union(*(actual.get(key, {key}) for key in keys))

        self._effects.changed |= here(effects.changed)
        self._effects.called |= here(effects.called)
        for key, others in effects.links.items():
            for holder in here([key]):
                self._effects.links[holder] |= here(others)
        return Shares(here(effects.returned.itself), here(effects.returned.within))

    def _other_call(self, call: ast.Call, owner: Shares, arguments: Shares) -> Shares:
        """Note what a library's function or method, or a function in a variable, may do, and return its value."""
        name, effects = last_name(call), self._effects
        if root_name(call) in SHOWING:
            return Shares()
        if name in _UNBOUNDED:
            effects.changed.add(ANYTHING)
        effects.called |= arguments.every | self.value(call.func).every
        outs = any_of(self.value(keyword.value) for keyword in call.keywords if keyword.arg == "out")
        is_in_place = any((keyword.arg or "").startswith(_IN_PLACE) for keyword in call.keywords)
        effects.changed |= outs.itself
        # A call whose value is thrown away is there for its effect.
        if (call in self._discarded and name not in ("append", "extend")) or is_in_place or name in sharing.TAKING:
            effects.changed |= arguments.itself
        if is_in_place or (name not in sharing.READING and (name not in DRAWING or name == "seed")):
            effects.changed |= owner.itself
            effects.links.store(owner, arguments)
        if name in sharing.COPYING and not is_in_place:
            return (owner | arguments).copied
        return outs if name in sharing.FRESH and not is_in_place else (owner | arguments).part
