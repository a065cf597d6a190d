"""The one exception that users see."""

import contextlib
import traceback
from collections.abc import Iterator
from pathlib import Path


class GdbridgeError(Exception):
    """Bad input or a broken installation. The message names the place, the cause and the remedy."""


@contextlib.contextmanager
def as_gdbridge_errors() -> Iterator[None]:
    """Turn any other exception into a GdbridgeError, so that a failure is never taken for a verdict."""
    try:
        yield
    except GdbridgeError:
        raise
    except Exception as error:
        if isinstance(error, OSError) and error.filename:
            message = f"{error.filename!s:.200} cannot be used: {error.strerror}. Check the name and the folder."
        else:
            frame = traceback.extract_tb(error.__traceback__)[-1]
            place = f"{Path(frame.filename).name}, line {frame.lineno}"
            message = f"gdbridge itself failed at {place}, with {error!r:.200}. Please report this with the command."
        raise GdbridgeError(message) from error
