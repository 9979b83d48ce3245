"""Writing files so that a failure never leaves half of one."""

import os
import stat
from contextlib import suppress
from pathlib import Path

from ir_trace_widget.model.errors import TraceError

PathLike = str | os.PathLike[str]


def writable_path(path: PathLike) -> Path:
    """Refuses before the work what writing would refuse after it."""
    target = Path(path).expanduser()
    if os.path.isdir(target):
        raise TraceError(f"output path is a directory: {target}; name a file in it")
    if not os.path.isdir(target.parent):
        raise TraceError(f"output directory does not exist: {target.parent}; create it first")
    if not _is_special(target) and not os.access(Path(os.path.realpath(target)).parent, os.W_OK):
        raise TraceError(f"cannot write {target}: its directory is not writable")
    return target


def write_atomically(path: PathLike, content: str | bytes) -> Path:
    """Replace `path` in one step. Its folder must exist."""
    target = writable_path(path)
    data = content.encode() if isinstance(content, str) else content
    try:
        if _is_special(target):
            target.write_bytes(data)
        else:
            _replace(target.resolve(), data)
    except OSError as error:
        raise TraceError(f"cannot write {target}: {error.strerror or error}") from error
    return target


def _is_special(target: Path) -> bool:
    """Replacing a pipe or a device such as /dev/stdout would destroy it."""
    return os.path.exists(target) and not os.path.isfile(target)


def _replace(target: Path, data: bytes) -> None:
    # Not `tempfile`, whose files are private to the owner whatever the umask says.
    temporary = target.with_name(f".ir-trace-{os.urandom(8).hex()}.tmp")
    try:
        with temporary.open("xb") as stream:
            stream.write(data)
            stream.flush()
            os.fsync(stream.fileno())
        with suppress(FileNotFoundError):
            temporary.chmod(stat.S_IMODE(target.stat().st_mode))
        temporary.replace(target)
    finally:
        temporary.unlink(missing_ok=True)
