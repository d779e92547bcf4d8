"""What every command needs of its process: text streams, quiet libraries, and clean failures."""

import gc
import io
import logging
import os
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from knowledge.errors import YoujuError
from youju.terminal import warn

INTERRUPTED = 130
YOUNG_OBJECTS = 20_000  # between collections; one answer makes more than the default 700


def guarded(command: Callable[[], int]) -> int:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):  # a pipe on Windows would not hold Chinese
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")
    # Looking for pydantic's plugins reads every installed package, and they would see users' text.
    os.environ.setdefault("PYDANTIC_DISABLE_PLUGINS", "__all__")
    debug = bool(os.environ.get("YOUJU_DEBUG"))
    # Libraries' warnings can repeat what a service or `az` said, tokens included.
    logging.basicConfig(handlers=[logging.NullHandler()])
    if debug:
        for package in ("agent", "youju"):
            logging.getLogger(package).addHandler(logging.StreamHandler())
    try:
        status = command()
        sys.stdout.flush()
        gc.freeze()  # or the exit would search all that a batch has cached, for garbage
        return status
    except KeyboardInterrupt:
        return INTERRUPTED
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 1
    except (YoujuError, OSError) as error:
        if debug:
            raise
        warn(str(error))
        return 1


@contextmanager
def quick_imports() -> Iterator[None]:
    """Imports make many objects and no garbage, so collecting during them only costs time."""
    gc.set_threshold(YOUNG_OBJECTS)
    gc.disable()
    try:
        yield
    finally:
        gc.freeze()
        gc.enable()
