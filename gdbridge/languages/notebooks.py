"""Reading a Jupyter notebook as source: its own code, its Octave cells, and the files that it writes and runs.

Each part is a text in which the other cells are empty, so that a line's number gives its cell. A part's path is the
notebook's with the part's name after a colon, which is also how a user names it.
"""

import json
import os
import re
import zlib
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path, PurePosixPath

from gdbridge.errors import GdbridgeError
from gdbridge.languages.outline import Language, Source
from gdbridge.languages.python.magics import cell_magic, without_magics
from gdbridge.languages.python.text import parses, python_source
from gdbridge.names import closest

RUN = "gdbridge_run_"  # starts the name of each module that stands for a %run
_OCTAVE = "octave"  # the name of the part that holds the %%octave cells
_LANGUAGES: dict[str, Language] = {".m": "octave", ".py": "python"}
_WORD = re.compile(r"""(?:"([^"]*)"|'([^']*)'|(\S+))""")
_OCTAVE_OPTION = re.compile(r"\s*--?([a-z])\w*\s+\S+")


def notebook_source(path: Path, content: str) -> Source:
    """Return the code cells that are in the kernel's language as one file, with the other parts in its `files`."""
    try:
        notebook = json.loads(content)
        cells = notebook["cells"] if "cells" in notebook else notebook["worksheets"][0]["cells"]
        codes = ["".join(c.get("source", c.get("input", ""))) for c in cells if c["cell_type"] == "code"]
        metadata = notebook.get("metadata", {})
        kernel = str(metadata.get("kernelspec", {}).get("name", "")).lower()
        version = str(metadata.get("language_info", {}).get("version", ""))
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError) as error:
        raise GdbridgeError(f"{path} is not a Jupyter notebook ({error}). Save it again from Jupyter.") from None
    is_octave = "octave" in kernel or "matlab" in kernel
    reader = _Reader(path, "octave" if is_octave else "python", not is_octave and version.startswith("2"))
    for code in codes:
        reader.add(code.replace("\r\n", "\n") + "\n")
    return reader.source()


def writes_file(cell: str) -> bool:
    return cell_magic(cell)[0] in ("writefile", "file")


def with_written_files(script: Source, cells: Mapping[int, str]) -> Source:
    """Return a script with the files that these cells of it write. Each cell is given under its first line."""
    reader = _Reader(script.path, script.language, script.python2)
    for line, cell in cells.items():
        reader.line = line
        reader.add(cell + "\n")
    reader.starts = list(script.cells)
    return replace(script, files=reader.source().files)


def notebook_part(notebook: Source, name: str) -> Source:
    """Return the part that a user names: a language, or a code file that the notebook writes."""
    if name == notebook.language:
        own = [(key, file) for key, file in notebook.files if isinstance(file, Path) or file.language == name]
        return replace(notebook, files=tuple(own))
    parts = {part.path.name.rpartition(":")[2]: part for part, _ in other_parts(notebook)}
    if name not in parts:
        raise GdbridgeError(f"{notebook.path} has no {name} code. {closest(name, [notebook.language, *parts])}")
    return parts[name]


def other_parts(source: Source) -> list[tuple[Source, bool]]:
    """Return a notebook's Octave cells and code files, each with whether it is a file that the notebook writes."""
    if source.path.suffix.lower() != ".ipynb":  # a part has the files too, in order to use them
        return []
    files = tuple(entry for entry in source.files if entry[0] != _OCTAVE)
    return [
        (replace(part, files=files), name != _OCTAVE)
        for name, part in source.files
        if isinstance(part, Source) and (name == _OCTAVE or PurePosixPath(name).suffix in _LANGUAGES)
    ]


def files_used(source: Source, notebook: Source) -> Iterator[tuple[str, Source | Path]]:
    """Yield the name of each function or module that a source may take from the notebook, with its code or its file."""
    for name, file in dict([*notebook.files, *source.files]).items():
        written = PurePosixPath(name)
        if name.startswith(RUN) and name in source.text:
            yield name, file
        elif _LANGUAGES.get(written.suffix) == source.language:
            parts = [part for part in written.with_suffix("").parts if part != "__init__"]
            # A folder may be a package, or be on the path.
            for module in [parts[-1:]] if source.language == "octave" else (parts[i:] for i in range(len(parts))):
                start = r"(?=.*\bimport\b)" * (source.language == "python")
                words = "".join(rf"(?=.*\b{re.escape(part)}\b)" for part in module)
                if module and all(map(str.isidentifier, module)) and re.search(f"(?m)^{start}{words}", source.text):
                    yield ".".join(module), file


def written_data(source: Source) -> Iterator[tuple[str, str]]:
    """Yield the name and the text of each file other than code that a notebook writes."""
    for name, file in source.files:
        is_data = name != _OCTAVE and not name.startswith(RUN) and PurePosixPath(name).suffix not in _LANGUAGES
        if is_data and isinstance(file, Source):
            yield name, file.text


@dataclass
class _Reader:
    """Sorts a notebook's cells into its parts. A part is a dict from the number of a line to the text from there on."""

    path: Path
    language: Language
    python2: bool
    starts: list[int] = field(default_factory=list)
    line: int = 2  # where the next cell starts; the first line is kept for marking Octave code as a script
    own: dict[int, str] = field(default_factory=dict)
    octave: dict[int, str] = field(default_factory=dict)
    written: dict[str, dict[int, str]] = field(default_factory=dict)
    runs: dict[str, str] = field(default_factory=dict)  # the file that each module stands for

    def add(self, cell: str) -> None:
        name, arguments, body = cell_magic(cell)
        if writes_file(cell):
            code = self._write(_words(arguments), body)
        elif self.language == "octave":
            code = cell
        elif name == "octave":
            code = self._in_octave(arguments, 0, body)
        else:
            code = self._python(cell)
        self.starts.append(self.line)
        self.own[self.line] = code
        self.line += max(cell.count("\n"), code.count("\n"))

    def source(self) -> Source:
        parts: dict[str, Source | Path] = {name: self._file(name, pieces) for name, pieces in self.written.items()}
        parts |= {module: parts.get(name) or self.path.parent / name for module, name in self.runs.items()}
        if self.octave:
            parts[_OCTAVE] = Source(self._path(_OCTAVE), _joined({1: "1;", **self.octave}), "octave", cells=self._cells)
        text = _joined({1: "1;" * (self.language == "octave"), **self.own})
        return Source(self.path, text, self.language, self.python2, self._cells, tuple(parts.items()))

    @property
    def _cells(self) -> tuple[int, ...]:
        return tuple(self.starts)

    def _path(self, part: str) -> Path:
        return self.path.with_name(f"{self.path.name}:{part}")

    def _file(self, name: str, pieces: dict[int, str]) -> Source:
        # Staging knows a package by the name of its file.
        path = self.path.parent / name if name.endswith("__init__.py") else self._path(name.replace("/", "."))
        language = _LANGUAGES.get(PurePosixPath(name).suffix)
        if language is None:
            return Source(path, "".join(pieces.values()), self.language)
        text = _joined(pieces)
        code = python_source(path, text, self.python2) if language == "python" else Source(path, text, language)
        return replace(code, cells=self._cells)

    def _python(self, cell: str) -> str:
        part = python_source(self.path, without_magics(cell, {"run": self._run, "octave": self._in_octave}))
        # A broken cell stops nothing else in Jupyter; one that defines a function is worth an error.
        if not parses(part.text):
            return part.text if re.search(r"^def ", part.text, re.M) else ""
        self.python2 |= part.python2
        name, arguments, _ = cell_magic(cell)
        if name == "capture" and "--no-stdout" not in arguments:
            target = "".join(f"{word} = " for word in arguments.split() if word.isidentifier())
            return f"__gdbridge__.prints.start_capture(){part.text}{target}__gdbridge__.prints.end_capture()\n"
        # A semicolon keeps the last value from being shown.
        return part.text + "pass\n" * bool(re.search(r"(?m)^[^#\n]*;[ \t]*(#.*)?\n(\s*#.*\n)*\s*\Z", part.text))

    def _write(self, words: list[str], body: str) -> str:
        """Keep the text of a %%writefile cell, and return the code that stands in the cell's place."""
        name = next((_normal(word) for word in words if not word.startswith("-")), "")
        if not name.strip("./") or "\0" in name:
            return _refusal(self.language, "%%writefile needs the name of a file")
        text = body.partition("\n")[2].removesuffix("\n")
        earlier = self.written.get(name, {})
        pieces = {self.line + 1: text if text.endswith("\n") else text + "\n"}
        self.written[name] = earlier | pieces if {"-a", "--append"} & set(words) else pieces
        if not earlier or [*earlier.values()] == [*self.written[name].values()]:
            return ""
        since = (code for line, code in (*self.own.items(), *self.octave.items()) if line > min(earlier))
        stem = re.escape(PurePosixPath(name).stem)
        if name in self.runs.values() or any(re.search(rf"\b{stem}\b", code) for code in since):
            return _refusal(self.language, f"{name} is changed after it was used. Give each version its own name")
        return ""

    def _run(self, arguments: str, offset: int) -> str:
        words = [word for word in _words(arguments.partition(" #")[0]) if word not in ("-i", "-t", "-e")]
        if len(words) != 1:
            return _refusal("python", "gdbridge follows %run with just a file's name. Import the file instead")
        name = _normal(words[0] if words[0].endswith((".py", ".ipynb")) else f"{words[0]}.py")
        if name not in self.written and not os.path.isfile(self.path.parent / name):
            return f"raise FileNotFoundError({f'%run finds no {name}. Put it beside the notebook'!r})"
        module = f"{RUN}{zlib.crc32(os.fsencode(self.path.name))}_{self.line + offset}_"
        self.runs[module] = name
        return f"from {module} import *"

    def _in_octave(self, arguments: str, offset: int, body: str = "") -> str:
        """Keep the code of an %octave magic, and return the Python that stands in its place."""
        options = ""
        while option := _OCTAVE_OPTION.match(arguments):
            options, arguments = options + option[1], arguments[option.end() :]
        message = "gdbridge runs each language on its own, and passes no variables with -{}. Set them in both"
        refusal = _refusal("octave", message.format("i")) * ("i" in options)
        self.octave[self.line + offset] = refusal + arguments + body
        return _refusal("python", message.format("o")) if "o" in options else "pass"


def _refusal(language: Language, message: str) -> str:
    """Return a statement that fails if the notebook is run as a script. Its functions can still be called."""
    if language == "octave":
        return "error('%s', '{}');".format(message.replace("'", "''"))
    return f"raise NotImplementedError({message!r})"


def _words(arguments: str) -> list[str]:
    return ["".join(groups) for groups in _WORD.findall(arguments)]


def _normal(name: str) -> str:
    return str(PurePosixPath(name.replace("\\", "/")))


def _joined(pieces: dict[int, str]) -> str:
    """Return one text in which each piece starts on its line."""
    lines: list[str] = []
    for line, text in pieces.items():
        lines += [""] * (line - 1 - len(lines)) + text.removesuffix("\n").split("\n")
    return "\n".join(lines) + "\n"
