"""Refusing a wrong or misspelt argument of a public function with a message that names it."""

import inspect
import reprlib
from collections.abc import Callable
from difflib import get_close_matches
from functools import wraps
from numbers import Integral, Real
from os import PathLike
from pathlib import Path
from types import NoneType, UnionType
from typing import Any, ForwardRef, ParamSpec, TypeVar, Union, Unpack, get_args, get_origin, get_type_hints

from overtext.errors import UsageError

Parameters = ParamSpec("Parameters")
Result = TypeVar("Result")
WIDER = {int: Integral, float: Real, Path: PathLike}
"""NumPy's numbers, and other libraries' paths, are as good as Python's."""


def checked(function: Callable[Parameters, Result]) -> Callable[Parameters, Result]:
    """The function, guarded by its annotations. It checks those that are in quotes itself."""
    signature = inspect.signature(function)
    kinds: dict[str, Any] = {}
    for name, parameter in signature.parameters.items():
        if get_origin(parameter.annotation) is Unpack:
            kinds |= get_type_hints(*get_args(parameter.annotation))
        else:
            kinds[name] = parameter.annotation

    @wraps(function)
    def guarded(*values: Parameters.args, **keywords: Parameters.kwargs) -> Result:
        try:
            for name in keywords.keys() - kinds.keys():
                raise TypeError(_unknown(name, list(kinds)))
            for name, value in (signature.bind(*values, **keywords).arguments | keywords).items():
                if name in kinds:
                    _check(name, value, kinds[name])
        except TypeError as error:
            raise UsageError(f"{function.__name__}: {error}") from None
        return function(*values, **keywords)

    guarded.__module__ = "overtext"  # where pickle must find it, to send it to another process
    return guarded


def _unknown(name: str, known: list[str]) -> str:
    close = get_close_matches(name, known, 1)
    advice = f"did you mean {close[0]}?" if close else f"it takes {', '.join(known)}"
    return f"there is no argument {name}; {advice}"


def _check(name: str, value: object, kind: Any) -> None:
    members = get_args(kind) if get_origin(kind) in (Union, UnionType) else (kind,)
    if any(isinstance(member, str | ForwardRef) for member in members):
        return
    classes = [get_origin(member) or member for member in members]
    if not isinstance(value, tuple(WIDER.get(each, each) for each in classes)):
        wanted = " or ".join("None" if each is NoneType else each.__name__ for each in classes)
        raise TypeError(f"{name} must be {wanted}, not {reprlib.repr(value)}")
