"""The functions that are staged beside Octave code, in place of ones that draw or wait, or that only MATLAB has.

A stand-in is a row of a table here, or a file in the folder `stand_ins`. It is staged only for code that mentions it.
"""

import re
from collections.abc import Collection, Iterable, Sequence, Set
from functools import cache
from pathlib import Path

from gdbridge.languages.octave import syntax as s
from gdbridge.languages.octave.grammar import parse
from gdbridge.languages.octave.parse import routines, statements_of
from gdbridge.languages.outline import Routine, Source, walk
from gdbridge.languages.scripts import variables_of

_FOLDER = Path(__file__).with_name("stand_ins")
# The kinds that gdbridge_draw.m tells apart. A star marks a function that Octave lacks.
_KINDS = {
    # Their data is checked, and they return a handle for each line.
    "lines": "plot semilogx semilogy loglog stairs",
    "points": "area bar barh comet comet3 errorbar fill fill3 plot3 polar polarplot* scatter scatter3 stem",
    "surface": "contour contour3 contourf mesh meshc meshz pcolor surf surfc surfl waterfall",
    # They return a handle, and replace what the axes held.
    "picture": """bar3* boxplot* compass ezcontour ezcontourf ezmesh ezmeshc ezplot ezplot3 ezpolar ezsurf ezsurfc
        fcontour* feather fimplicit* fmesh* fplot fplot3* fsurf* gplot gscatter* heatmap* histogram* image imagesc
        imshow pareto pie pie3 plotmatrix plotyy quiver quiver3 ribbon slice spy stem3 tetramesh trimesh triplot
        trisurf""",
    # They return a handle, and other axes become current.
    "axes": "axes cla clf close figure newplot nexttile* polaraxes* subplot tiledlayout* yyaxis*",
    # They return a handle.
    "object": """animatedline* annotation audioplayer camlight clabel colorbar gcf groot hggroup hgtransform legend
        light line msgbox patch rectangle sgtitle* streamline subtitle* suptitle* surface text title uicontrol
        VideoWriter* waitbar warndlg xlabel xline* ylabel yline* zlabel""",
    # They set or read the property of the axes that they are named for.
    "setting": """axis caxis clim* colormap daspect pbaspect xlim xticklabels xticks ylim yticklabels yticks zlim
        zticklabels zticks""",
    "gca": "gca",
    "hold": "hold ishold",
}
# They have no effect on results, and return nothing.
_IDLE = """
    addpoints* alpha* beep box camorbit camzoom clc clearpoints* datetick drawnow exportgraphics* fontsize*
    grid help home
    lighting linkaxes more movegui movie pan play* playblocking* refresh refreshdata rotate rotate3d saveas savefig
    shading shg sleep* sound soundsc uistack* uiwait waitfor writeVideo* zoom
"""
# They have no effect on results, and any value that they return is unknown.
_UNKNOWN = """
    brighten campos camup camva colororder* diary getframe hidden kbhit material orient parula* pause print
    savepath set timeit* view waitforbuttonpress xtickangle xtickformat* ytickangle ytickformat*
"""
_SEARCHES = "allchild ancestor findall findobj"
_PROMPTS = "dbstop ginput gtext inputdlg keyboard listdlg questdlg scanf uigetfile uiputfile"
_CLOCKS = {"tic", "toc", "cputime", "etime"}
_GROUPS = {
    **{
        names: f"[varargout{{1:nargout}}] = gdbridge_draw('{kind}', 'NAME', varargin{{:}});"
        for kind, names in _KINDS.items()
    },
    _IDLE: "if nargout, gdbridge_unset('NAME'); end",
    _UNKNOWN: "for k = 1:nargout, varargout{k} = gdbridge_graphic(); end",
    _SEARCHES: "varargout = {gdbridge_graphic(NaN)};",
    _PROMPTS: "error('the code calls NAME, which waits for a person. Take that call out');",
    "exit quit": "error('the code calls NAME, which ends Octave before there is a result. Use return');",
    " ".join(_CLOCKS): "varargout = num2cell(zeros(1, nargout));",
}
_BODIES = {name.rstrip("*"): body for names, body in _GROUPS.items() for name in names.split()}
_IN_OCTAVE = {name for names in _GROUPS for name in names.split() if not name.endswith("*")}
_UNSET = "gdbridge_unset('NAME');"
_RETURNING = " ".join((*_KINDS.values(), _UNKNOWN, _SEARCHES, "get gobjects"))
FIGURE_VALUES = frozenset(_RETURNING.replace("*", "").split())  # the functions whose value may be an object of ours
RETURN_HANDLES = FIGURE_VALUES - {"get", "ishold", "contour", "contour3", "contourf", *_KINDS["setting"].split()}
GRAPHICS = FIGURE_VALUES | {*_IDLE.replace("*", "").split()}


@cache
def _files() -> dict[str, str]:
    return {file.stem: file.read_text(encoding="utf-8") for file in _FOLDER.glob("*.m")}


def stand_ins(sources: Sequence[Source], defined: Collection[str]) -> dict[str, str]:
    """Return the text of each stand-in that the files need, less those that they have `defined` themselves."""
    found = [routine for source in sources for routine in routines(source)]
    known = (_BODIES.keys() | _files().keys()) - {*defined, *(_CLOCKS if any(map(_uses_time, found)) else ())}
    called = called_among(known, sources)
    unset = {name for routine in found for name in (routine.variables - {*routine.parameters}) & known & _IN_OCTAVE}
    texts = {name: _function(name, _UNSET) for name in unset - called}
    pending = sorted(called)
    for name in pending:
        texts[name] = _files().get(name) or _function(name, _BODIES[name])
        needed = set(map(s.callee, s.descendants(*parse(texts[name]).body)))
        pending += sorted((needed & known & _files().keys()) - {*pending})
    return texts


def called_among(names: Set[str], sources: Iterable[Source]) -> set[str]:
    """Return those of some functions that the files may call."""
    found = (routine for source in sources for routine in routines(source))
    return {name for routine in found for name in names & _words(routine) if not _is_variable(name, routine)}


def _function(name: str, body: str) -> str:
    return f"function varargout = {name}(varargin)\n{body.replace('NAME', name)}\nend"


def _words(routine: Routine) -> set[str]:
    """Return the names that a routine mentions, and the words of its strings if it may evaluate them."""
    words = set(routine.mentions)
    if not words.isdisjoint(("eval", "evalc", "evalin", "str2func", "inline")):
        texts = (node.value for node in s.descendants(*statements_of(routine)) if isinstance(node, s.Text))
        words.update(re.findall(r"\w+", " ".join(texts)))
    return words


def _is_variable(name: str, routine: Routine) -> bool:
    """Return whether a routine uses a name only as a variable, and does not call a function of that name too."""
    if name not in routine.variables:
        return False
    is_set = name in routine.parameters
    for statement in walk(routine.body):
        node = statement.node.expression if isinstance(statement.node, s.Evaluation) else statement.node
        value = node.value if isinstance(node, s.Assignment) else None
        is_called = name in statement.indexed and not (statement.computes and name in statement.targets)
        if s.callee(node) == name or (not is_set and (is_called or s.name_of(value) == name)):
            return False
        is_set |= name in statement.targets
    return True


def _uses_time(routine: Routine) -> bool:
    """Return whether a time is returned or decides a branch. Otherwise the clocks stand still, so that runs repeat."""
    if routine.mentions.isdisjoint(_CLOCKS):
        return False
    deciding = (name for statement in walk(routine.body) if statement.kind != "plain" for name in statement.reads)
    return not variables_of(routine).timings.isdisjoint((*routine.outputs, *deciding))
