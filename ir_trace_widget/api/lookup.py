"""Finding steps and functions by what users call them, with errors that list the choices."""

from collections.abc import Collection, Sequence
from difflib import get_close_matches
from itertools import chain
from typing import SupportsIndex

from ir_trace_widget.model.steps import StepRecord
from ir_trace_widget.model.symbols import demangled, names_of
from ir_trace_widget.support.wording import first_few

_MAX_CHOICES = 12


def indices_named(steps: Sequence[StepRecord], name: str) -> list[int]:
    """With no exact match, `one-shot-bufferize` will do for `OneShotBufferizePass`."""
    found = [index for index, step in enumerate(steps) if step.name == name]
    found = found or [at for at, step in enumerate(steps) if _loose(step.name) == _loose(name)]
    if not found:
        raise ValueError(f"no step is named {name!r}{hint(name, {s.name: 0 for s in steps})}")
    return found


def _loose(name: str) -> str:
    return name.lower().replace("-", "").replace("_", "").removesuffix("pass")


def step_index(steps: Sequence[StepRecord], key: object, function: str | None = None) -> int:
    """Where a pass ran on several functions, `function` says which of its runs a name means."""
    if isinstance(key, str):
        found = indices_named(steps, key)
        scopes = _keys_named({steps[at].scope: 0 for at in found}, function) if function else []
        found = [at for at in found if steps[at].scope in scopes] or found
        if len(found) > 1:
            named = [steps[index] for index in found]
            numbers = _listed([f"{step.number}{_whose(step)}" for step in named])
            raise ValueError(f"{len(found)} steps are named {key!r}; choose a number: {numbers}")
        return found[0]
    if isinstance(key, bool) or not isinstance(key, SupportsIndex):
        raise TypeError(f"expected a step, a name or a number, got {type(key).__name__}")
    # Numbers mostly run on from the first, and a long trace should not be searched for each.
    likely = key.__index__() - steps[0].number if steps else -1
    for index in chain([likely] if 0 <= likely < len(steps) else [], range(len(steps))):
        if steps[index].number == key:
            return index
    known = [step.number for step in steps]
    choices = f"they run from {min(known)} to {max(known)}" if known else "the trace is empty"
    raise ValueError(f"no step has the number {key}; {choices}")


def _whose(step: StepRecord) -> str:
    if step.scope:
        return f" (on {_readable(step.scope)})"
    return f" (in {step.program})" if step.program else ""


def function_key(keys: Collection[str], name: str) -> str:
    """A function's key, from that, its demangled name, or an unambiguous last part of either."""
    found = _keys_named(keys, name)
    if not found:
        choices = keys if name.startswith(("_Z", "_R")) else [_readable(key) for key in keys]
        raise ValueError(f"no function is named {name!r}{hint(name.removeprefix('@'), choices)}")
    if len(found) > 1:
        choices = _listed([_readable(key) for key in found])
        raise ValueError(f"{len(found)} functions are named {name!r}; choose from {choices}")
    return found[0]


def _keys_named(keys: Collection[str], name: str) -> list[str]:
    if name in keys:
        return [name]
    spellings = {key: names_of(key) for key in keys}
    found = [key for key, names in spellings.items() if name in names] or [
        key
        for key, names in spellings.items()
        if key.endswith(f".{name}") or any(each.endswith(f"::{name}") for each in names)
    ]
    return _keys_named(keys, name[1:]) if not found and name.startswith("@") else found


def _readable(key: str) -> str:
    """A name that people can read, and that leads back to this key alone."""
    found = demangled(key)
    return f"{found.short} {found.tag}" if found else key


def program_key(programs: Collection[str], name: str) -> str:
    """A program's name, from the name itself or from an unambiguous part of it."""
    found = [name] if name in programs else [each for each in programs if name and name in each]
    if not found:
        raise ValueError(f"no program is named {name!r}{hint(name, programs)}")
    if len(found) > 1:
        raise ValueError(f"{len(found)} programs are named {name!r}; choose from {_listed(found)}")
    return found[0]


def hint(name: str, choices: Collection[str]) -> str:
    holding = [choice for choice in choices if name and name.lower() in choice.lower()]
    if close := holding[:3] or get_close_matches(name, list(choices)):
        return f"; did you mean {' or '.join(close)}?"
    return f"; choose from {_listed(list(choices))}" if choices else "; there are none"


def _listed(choices: list[str]) -> str:
    return first_few(choices, _MAX_CHOICES)
