"""Real dumps: the bundled ones, and those that lie beside the checkout where they do."""

import os
import shutil
from functools import cache
from pathlib import Path

import pytest

import ir_trace_widget as irt

ROOT = Path(__file__).resolve().parent.parent
CORPUS = ROOT.parent / "shared" / "corpus"
SAMPLES = ROOT / "tests" / "samples"


def require(is_there, reason):
    """CI has everything, so there a lack is a failure and not a skip."""
    if not is_there:
        (pytest.fail if os.environ.get("CI") == "true" else pytest.skip)(reason)


def corpus(relative):
    require(CORPUS.is_dir(), "the corpus of real dumps is not at ../shared/corpus")
    return CORPUS / relative


def program(name):
    """The path of a compiler that `make test` installs."""
    require(path := shutil.which(name), f"{name} is not installed")
    return path


@cache
def transformer():
    """The bundled PyPTO dump, analysed once for all the tests that only read it."""
    return irt.example("pypto")


def line_of(snapshot, text):
    """The number, from 1, of the first line that holds a text."""
    return next(number for number, line in enumerate(snapshot.lines, 1) if text in line)
