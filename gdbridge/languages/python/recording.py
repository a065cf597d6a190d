"""Rewriting Python code so that it logs what each statement and each part of an expression computes."""

import ast
from collections.abc import Iterable, Iterator
from dataclasses import replace

from gdbridge.languages.outline import Source
from gdbridge.languages.python.joined import JOINT
from gdbridge.languages.python.parse import last_name, nodes_in
from gdbridge.languages.python.printing import hook
from gdbridge.languages.statements import Kind, Marks, RecordedStatement, Role
from gdbridge.names import OWN

_COPYING = {
    "copy",
    "deepcopy",
    "array",
    "asarray",
    "float",
    "list",
    "tuple",
    "ravel",
    "flatten",
    "reshape",
    "squeeze",
    "append",
}
_SIZING = {"len", "shape", "size", "ndim", "zeros_like", "ones_like", "empty_like"}  # these use no element


def _variable(node: ast.AST) -> str:
    """Return the variable under a chain of subscripts, attributes and method calls. An attribute of self is one."""
    while isinstance(node, ast.Subscript | ast.Attribute | ast.Starred | ast.Call):
        if isinstance(node, ast.Attribute) and isinstance(node.value, ast.Name) and f"{node.value.id}." == OWN:
            return OWN + node.attr
        node = node.func if isinstance(node, ast.Call) else node.value
    return node.id if isinstance(node, ast.Name) else ""


def _targets(node: ast.expr) -> Iterator[ast.expr]:
    if isinstance(node, ast.Tuple | ast.List):
        yield from (target for element in node.elts for target in _targets(element))
    else:
        yield node


class Recorder:
    """Rewrites the statements of one file."""

    def __init__(self, source: Source, marks: Marks) -> None:
        self.source, self.marks = source, marks

    def block(self, nodes: list[ast.stmt], parent: RecordedStatement | None) -> list[ast.stmt]:
        return [ast.copy_location(new, node) for node in nodes for new in self._statement(node, parent)]

    def _statement(self, node: ast.stmt, parent: RecordedStatement | None) -> list[ast.stmt]:
        match node:
            case ast.FunctionDef():
                return [self._function(node)]
            case ast.Assign() | ast.AugAssign() | ast.AnnAssign() if node.value:
                given = node.targets if isinstance(node, ast.Assign) else [node.target]
                targets = [target for each in given for target in _targets(each)]
                is_store = any(isinstance(target, ast.Subscript) for target in targets)
                read = [
                    node.value,
                    *(
                        t
                        for t in targets
                        if isinstance(node, ast.AugAssign | ast.Subscript) or isinstance(t, ast.Subscript)
                    ),
                ]
                own = self._new(node, "store" if is_store else "assign", parent, read, isinstance(node, ast.AugAssign))
                node.value = self._parts(node.value, own)
                return [node, *self._ending(own, map(_variable, targets))]
            case ast.Expr(value=ast.Call() as call):
                # Called for its effect, it may have changed its owner, or what a function of the user's own is given.
                is_shown = last_name(call) in ("print", "display") or not isinstance(
                    call.func, ast.Attribute | ast.Name
                )
                changed = [call.func] if isinstance(call.func, ast.Attribute) else call.args * (not is_shown)
                own = self._new(node, "show" if is_shown else "store", parent, [call])
                node.value = self._parts(call, own)
                return [
                    node,
                    *self._ending(own, (_variable(each) for each in changed if not isinstance(each, ast.Call))),
                ]
            case ast.Return(value=ast.expr() as value):
                own = self._new(node, "return", parent, [value])
                node.value = self._logged(own, "end", self._parts(value, own))
            case ast.If() | ast.While():
                own = self._new(
                    node.test, "test" if isinstance(node, ast.If) else "while", parent, [node.test], block=node
                )
                node.test = hook(
                    "records.outcome", ast.Constant(self.marks.new(own, "end")), self._parts(node.test, own)
                )
                node.body, node.orelse = self.block(node.body, own), self.block(node.orelse, own)
            case ast.For():
                own = self._new(node.iter, "for", parent, [node.iter])
                own = replace(own, text=f"{ast.unparse(node.target)} in {own.text}")
                each = replace(own, kind="pass", parent=own)
                node.iter = hook(
                    "records.length", ast.Constant(self.marks.new(own, "end")), self._parts(node.iter, own)
                )
                node.body = [*self._ending(each, map(_variable, _targets(node.target))), *self.block(node.body, each)]
            case ast.ClassDef() | ast.With() | ast.Try():
                for part in (node, *getattr(node, "handlers", ())):
                    part.body = self.block(part.body, parent)
        return [node]

    def _function(self, node: ast.FunctionDef) -> ast.stmt:
        # A function that joins several stands on no line of the user's file.
        if JOINT in node.name or any(isinstance(inner, ast.Yield | ast.YieldFrom) for inner in nodes_in(node)):
            return node
        entry = RecordedStatement(
            self.source, node.lineno, node.lineno, "enter", None, text=f"{node.name} {ast.unparse(node.args)}"
        )
        names = [each.arg for each in (*node.args.posonlyargs, *node.args.args, *node.args.kwonlyargs)]
        leaving = ast.Expr(self._logged(entry, "leave", ast.Constant(None)))
        declared = [each for each in node.body if isinstance(each, ast.Global | ast.Nonlocal)]
        body = self.block([each for each in node.body if each not in declared], None)
        node.body = [*declared, *self._ending(entry, names), ast.Try(body or [ast.Pass()], [], [], [leaving])]
        return node

    def _new(
        self,
        node: ast.stmt | ast.expr,
        kind: Kind,
        parent: RecordedStatement | None,
        read: list[ast.expr],
        updates: bool = False,
        block: ast.If | ast.While | None = None,
    ) -> RecordedStatement:
        inner = [each for part in read for each in nodes_in(part)]
        uses = [
            each
            for each in inner
            if isinstance(each, ast.Name | ast.Attribute)
            and _variable(each) in (last_name(each), OWN + last_name(each))
        ]
        picked = {each.value for each in inner if isinstance(each, ast.Subscript)}
        picked |= {
            each.value for each in inner if isinstance(each, ast.Attribute) and each.attr in {*_SIZING, "append"}
        }
        picked |= {
            given for each in inner if isinstance(each, ast.Call) and last_name(each) in _SIZING for given in each.args
        }
        reads, whole = {_variable(use) for use in uses}, {_variable(use) for use in uses if use not in picked}
        computes = updates or any(
            isinstance(n, ast.BinOp) or (isinstance(n, ast.Call) and last_name(n) not in _COPYING) for n in inner
        )
        exits = block is not None and any(
            isinstance(each, ast.Break | ast.Return) for each in (*block.body, *block.orelse)
        )
        last = node.end_lineno or node.lineno
        return RecordedStatement(
            self.source,
            node.lineno,
            last,
            kind,
            parent,
            frozenset(reads),
            frozenset(whole),
            computes,
            exits,
            frozenset(_variable(n) for each in inner if isinstance(each, ast.Subscript) for n in nodes_in(each.slice)),
            ast.unparse(node),
        )

    def _ending(self, statement: RecordedStatement, variables: Iterable[str]) -> list[ast.stmt]:
        """Return the code that logs the variables that a statement has set, and then its end."""
        writes = [
            hook("records.variable", ast.Constant(self.marks.new(statement, "write", name)), ast.Constant(name))
            for name in dict.fromkeys(filter(None, variables))
        ]
        return [ast.Expr(call) for call in (*writes, self._logged(statement, "end", ast.Constant(None)))]

    def _logged(self, statement: RecordedStatement, role: Role, value: ast.expr, variable: str = "") -> ast.expr:
        reads = statement.reads & {_variable(node) for node in nodes_in(value)}
        return hook("records.value", ast.Constant(self.marks.new(statement, role, variable, reads)), value)

    def _parts(self, node: ast.expr, statement: RecordedStatement) -> ast.expr:
        """Return an expression with each operation, call and subscript in it logged."""
        recorder = self

        class Parts(ast.NodeTransformer):
            def visit_Subscript(self, node: ast.Subscript) -> ast.AST:
                base = node
                while isinstance(base.value, ast.Subscript):  # A[i][j] is one pick
                    base = base.value
                base.value = self.visit(base.value)
                return (
                    recorder._logged(statement, "part", node, _variable(node))
                    if isinstance(node.ctx, ast.Load)
                    else node
                )

            def visit_BinOp(self, node: ast.expr) -> ast.AST:
                return recorder._logged(statement, "part", self.generic_visit(node))  # type: ignore[arg-type]

            visit_UnaryOp = visit_BinOp

            def visit_Call(self, node: ast.Call) -> ast.AST:
                # What np.empty happens to hold would look like wrong numbers.
                if isinstance(node.func, ast.Attribute) and node.func.attr in ("empty", "empty_like") and node.args:
                    node.func.attr = node.func.attr.replace("empty", "zeros")
                return self.visit_BinOp(node)

            def visit_Lambda(self, node: ast.Lambda) -> ast.AST:
                return recorder._lambda(node)

        return ast.copy_location(Parts().visit(node), node)  # type: ignore[no-any-return]

    def _lambda(self, node: ast.Lambda) -> ast.Lambda:
        entry = RecordedStatement(self.source, node.lineno, node.lineno, "enter", None, text=ast.unparse(node))
        own = self._new(node.body, "return", None, [node.body])
        starts = [
            each.value for each in self._ending(entry, (a.arg for a in node.args.args)) if isinstance(each, ast.Expr)
        ]
        value = self._logged(entry, "leave", self._logged(own, "end", self._parts(node.body, own)))
        node.body = ast.Subscript(ast.Tuple([*starts, value], ast.Load()), ast.Constant(-1), ast.Load())
        return node
