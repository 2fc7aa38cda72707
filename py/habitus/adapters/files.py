"""Writes a file so that a crash leaves either the old contents or the new."""

import os
import shutil
from pathlib import Path


def write_atomically(path: Path, data: bytes) -> None:
    path = path.resolve()  # Through a link, not over it.
    draft = path.with_name(f".{path.name}.{os.urandom(4).hex()}.tmp")
    try:
        with draft.open("xb") as file:
            if path.exists():
                shutil.copymode(path, draft)
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)
