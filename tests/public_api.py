"""Lists what users may rely on. To record additions: python -m tests.public_api"""

import argparse
import inspect
import re
from importlib import import_module
from pathlib import Path

from ir_trace_widget.cli.main import SUBCOMMANDS, build_parser

PINNED = Path(__file__).with_suffix(".txt")
MODULES = (
    "ir_trace_widget",
    "ir_trace_widget.graph",
    "ir_trace_widget.plugin",
    "ir_trace_widget.testing",
)
_PROTOCOL_METHODS = ("__iter__", "__len__", "__getitem__", "__call__")
_ASSIGNED = re.compile(r"\bself\.([a-z]\w*)(?=[,:]| =)(?=.*= )")


def signature(function):
    """Without annotations, which each Python prints in its own way."""
    whole = inspect.signature(function)
    parameters = [each.replace(annotation=each.empty) for each in whole.parameters.values()]
    return re.sub(" at 0x[0-9a-f]+", "", str(inspect.Signature(parameters)))


def is_ours(value):
    return getattr(value, "__module__", "").startswith("ir_trace_widget")


def members(cls):
    for base in filter(is_ours, cls.__mro__):
        assigned = _ASSIGNED.findall(inspect.getsource(base))
        for name in (*vars(base), *inspect.get_annotations(base), *assigned):
            value = inspect.getattr_static(cls, name, None)
            is_method = inspect.isfunction(value) or isinstance(value, (classmethod, staticmethod))
            if not name.startswith("_") or name in _PROTOCOL_METHODS:
                yield name + (signature(getattr(cls, name)) if is_method else "")


def constructor(cls):
    """Results are made by us, from our own records, so their constructors are not promised."""
    is_result = cls.__module__.split(".")[1] in ("api", "model", "analysis", "capturing")
    has_own = inspect.isfunction(cls.__init__) and not getattr(cls, "_is_protocol", False)
    is_promised = not is_result or cls.__name__ in ("Trace", "Checks", "Graph")
    return signature(cls.__init__) if has_own and is_promised else ""


def python_names():
    for module in map(import_module, MODULES):
        for name in module.__all__:
            value, path = getattr(module, name), f"{module.__name__}.{name}"
            if inspect.isclass(value):
                yield path + constructor(value)
                yield from (f"{path}.{member}" for member in members(value))
            else:
                yield path + (signature(value) if inspect.isfunction(value) else "")


def flags():
    for parser in map(build_parser, (None, *SUBCOMMANDS)):
        for action in parser._actions:
            names = " ".join(action.option_strings) or action.metavar
            choices = f" {{{','.join(action.choices)}}}" if action.choices else ""
            if not isinstance(action, argparse._HelpAction):
                yield f"{parser.prog} {names}{choices}"


def pinned():
    return PINNED.read_text(encoding="utf-8").splitlines()


def described():
    return sorted({*python_names(), *flags()})


if __name__ == "__main__":
    lines = sorted({*pinned(), *described()})
    PINNED.write_text("".join(f"{line}\n" for line in lines), encoding="utf-8")
