"""Reading the code of a MATLAB live script, which is a zip archive with a document in Word's markup."""

import io
import zipfile
import zlib
from pathlib import Path
from xml.etree import ElementTree

from gdbridge.errors import GdbridgeError
from gdbridge.files import MEGABYTE, read_bytes

_ARCHIVE_LIMIT = 50 * MEGABYTE  # it holds the saved outputs and pictures too
_WORD = "{http://schemas.openxmlformats.org/wordprocessingml/2006/main}"
_DAMAGE = (zipfile.BadZipFile, zlib.error, ElementTree.ParseError, LookupError, ValueError, RuntimeError, EOFError)


def live_script_code(path: Path, limit: int) -> str:
    """Return the code, with its lines numbered as in MATLAB's editor. The unpacked document may have `limit` bytes."""
    content = read_bytes(path, _ARCHIVE_LIMIT)
    try:
        with zipfile.ZipFile(io.BytesIO(content)) as archive, archive.open("matlab/document.xml") as file:
            markup = file.read(limit + 1)
        if len(markup) > limit:
            raise GdbridgeError(
                f"{path} is over the limit of {limit // MEGABYTE} MB once unpacked. Save it from MATLAB as a .m file."
            )
        document = ElementTree.fromstring(markup)
    except (*_DAMAGE, OSError) as error:
        raise GdbridgeError(
            f"{path} is damaged, or is not a live script ({error}). Save it again from MATLAB, as .mlx or .m."
        ) from None
    for repeated in document.findall(".//{*}Fallback"):  # the same content again, for older releases
        repeated.clear()
    is_code = f"{_WORD}pPr/{_WORD}pStyle[@{_WORD}val='code']"
    paragraphs = (each for each in document.iter(f"{_WORD}p") if each.find(is_code) is not None)
    return "".join("".join(run.text or "" for run in each.iter(f"{_WORD}t")) + "\n" for each in paragraphs)
