"""Files that are written whole or not at all."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO, TypeAlias

File: TypeAlias = str | os.PathLike[str]


@contextmanager
def whole(path: File) -> Iterator[BinaryIO]:
    """What is written gets the name once the block ends well. A device or a pipe is just opened."""
    if os.path.exists(path) and not os.path.isfile(path):
        with open(path, "wb") as stream:
            yield stream
        return
    target = Path(os.path.realpath(path))
    temporary = target.with_name(f".certeq-{os.urandom(6).hex()}")
    try:
        with open(temporary, "xb") as stream:
            yield stream
        temporary.replace(target)
    except OSError as error:
        if error.filename == str(temporary):
            raise type(error)(error.errno, error.strerror, os.fspath(path)) from None
        raise
    finally:
        temporary.unlink(missing_ok=True)
