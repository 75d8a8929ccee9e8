"""What people put on screen beside words: numbers, sums, addresses, acronyms and code."""

import re
import string
import sysconfig
from collections.abc import Callable
from functools import cache
from pathlib import Path
from random import Random

_NUMBERS = """
    {0} {0} {0} {0} {3} {3} {0}% {2}:{1:02} {0}.{1} {0},{1:03} 20{1:02} 19{1:02} ${0} ${0}.{1:02} {0}€ £{0}
    ¥{0} {0}-{2} {2}/{1} {0}° #{0} {0}00 {0}+ {2}0k {2}0s {2}0th {2}00m {2}0p {2}00K""".split()  # noqa: SIM905
_NOTATIONS = """
    {n}|{n}|{A}|{A}{i}|{A}-{i}|{t}|{t}:{s}|{t}:{s}.{i}|{i}/{s}/20{s}|20{s}-{s}-{s}|www.{a}.com|{a}.{b}/{i}|
    https://{a}.org/{b}|{a}@{b}.com|@{a}_{b}|@{a}{i}|#{a}|{a}.{b}()|{a}_{b}|__{a}__|{i}×{i}|{i} - {i}|{i}–{i}|
    {A} {i}:{i} {A}|{x} = {n}|{x}={n}|{a} = {n}|{x} {o} {i} = {n}|{i} {o} {i} {r} {i}|{x}{o}{i}{r}{x}|
    ({x} {o} {x}){p} {r} {i}|{x}({x}) = {i}{x}{p}|{a} {w} {b}|{w} {a}|{a} {w}|{x} {r} {n}|{a}™|§ {i}|±{n}|
    +{i} ({s}) {s}{s}-{s}|{a}{m}{b}|{m}{a}|{a}{m}{n}|{a} {m} {b}|{z}|{z}|{y}|{y}"""
_SOURCES = {"stdlib": "*.py", "include": "*.h"}
"""Python's own library and C headers, which show how code really uses its marks."""
_OTHER_CODE = """
    $ {a} --{b} ./{c}|{a}("{b} {c}");|{a}: {{{b}: {n}}},|<{a} {b}='{n}'>|</{a}>|{a} -> {b} && {c}|}}|}});|
    {a}@{b}:~$ {s}|$ {s}|$ {s}|{s}|* @{a} {{{b}}} {c}|/** {a} {b}. */|*/|}} {a} ({b}) {{|// {a} {b}|'''|
    const {a} = ({b}) => {{|`${{{a}}}`|{a}@{b}:~/{c}$|"{a}": [{n}, "{b}"],|C:\\{a}\\{b}>|{n}  {a}/{b}.py"""
_COMMANDS = "ls cat grep wc rm cp du tar ssh pip ln ps git sort tail make curl gcc"
_IN_BRACES = {" or ": " || ", " and ": " && ", "not ": "!", "==": "===", "self": "this", "None": "null"}
"""How JavaScript and its kin write what Python does."""


def make_number(rng: Random) -> str:
    whole = rng.randrange(10 ** rng.randint(1, 3))
    return rng.choice(_NUMBERS).format(whole, rng.randrange(60), whole % 24, rng.choice("0011234"))


def make_acronym(rng: Random) -> str:
    """Often with the capitals that look like other characters."""
    letters = rng.choices(string.ascii_uppercase + "IIIOO", k=rng.choice([1, 2, 2, 2, 3, 3, 4]))
    return ".".join(letters) + "." if rng.random() < 0.1 else "".join(letters)


def make_notation(word: Callable[[], str], rng: Random) -> str:
    """What is no word: a clock, a score, a sum, an address or any marks at all."""
    fields: dict[str, Callable[[], object]] = {
        **dict.fromkeys("ab", word),
        "A": lambda: make_acronym(rng),
        "n": lambda: make_number(rng),
        "i": lambda: rng.randrange(rng.choice([10, 100])),
        "s": lambda: f"{rng.randrange(60):02}",
        "t": lambda: f"{rng.randrange(24):0{rng.randint(1, 2)}}:{rng.randrange(60):02}",
        "x": lambda: rng.choice(rng.choice([string.ascii_letters, "nxyk", "αβθλμπσΔΩ"])),
        "o": lambda: rng.choice("+-*/×÷^±"),
        "r": lambda: rng.choice("===<>≠≤≥≈"),
        "p": lambda: rng.choice(["", "²", "³"]),
        "w": lambda: rng.choice("→→←↑↓"),
        "m": lambda: rng.choice(string.punctuation),
        "z": lambda: "".join(rng.choices(string.ascii_letters + string.digits, k=rng.randint(1, 7))),
        "y": lambda: "".join(rng.choices(string.printable.strip(), k=rng.randint(2, 7))),
    }
    form = rng.choice(_NOTATIONS.split("|")).strip()
    return "".join(
        f"{text}{fields[name]() if name else ''}" for text, name, *_ in string.Formatter().parse(form)
    )


def make_code(word: Callable[[], str], longest: int, rng: Random) -> str:
    """A line of a program or a terminal, or as many of its words as fit."""
    if (lot := rng.random()) < 0.25:
        form = rng.choice(_OTHER_CODE.split("|")).strip()
        return form.format(a=word(), b=word(), c=word(), n=rng.randrange(200), s=_command(word, rng))
    line = rng.choice(source_lines(rng.choice([*_SOURCES, "stdlib", "stdlib"])))
    line = _in_braces(line, rng) if lot < 0.55 else line
    start = rng.choice([0, max(0, len(line) - longest), rng.randrange(1 + max(0, len(line) - longest))])
    return line[start : start + longest].strip()


def _command(word: Callable[[], str], rng: Random) -> str:
    options = "".join(rng.choices(string.ascii_letters + "llllaaI1", k=rng.choice([1, 1, 1, 2, 3])))
    path = rng.choice(["{}/", "{}.txt", "{}/*", "~/{}", "| {}", "../{}"]).format(word())
    return f"{rng.choice(_COMMANDS.split())} -{options} {path}"


def _in_braces(line: str, rng: Random) -> str:
    """In camel case, whose capitals often differ from small letters in size alone."""
    line = re.sub("|".join(_IN_BRACES), lambda found: _IN_BRACES[found[0]], line)
    line = re.sub("(?<=[a-z])_([a-z])", lambda found: found[1].upper(), line)
    return line[:-1] + " {" if line.endswith(":") else line + rng.choice([";", ";", ""])


@cache
def source_lines(kind: str) -> list[str]:
    files = sorted(Path(sysconfig.get_path(kind)).glob(_SOURCES[kind]))
    lines = (" ".join(line.split()) for path in files for line in path.read_text("utf-8").splitlines())
    return [
        line for line in lines if line.isascii() and sum(map(line.count, '=(){}[]_;<>#"')) > len(line) / 40
    ]
