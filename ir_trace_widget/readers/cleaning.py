"""Logs as users have them to logs as compilers wrote them.

What stands before a banner tells what stands before each line, so no CI system is known by name.
"""

import re
from collections.abc import Iterable, Iterator
from itertools import chain, islice, pairwise
from typing import NamedTuple

_ESCAPE = re.compile(r"\x1b(?:\[[0-?]*[ -/]*[@-~]|\][^\x07\x1b\n]*(?:\x07|\x1b\\)|\([A-Z0-9])")
_CARRIAGE_RETURNS = re.compile(r"\r+\n?")
# What Windows PowerShell puts around the first line that a program writes to standard error.
_POWERSHELL_ERROR = re.compile(
    r"^[^\n]{1,260}? : ((?:[^\n]*\n){1,3}?)At [^\n]*char:\d+\n(?:[^\n]*\n){1,8}?"
    r" +\+ FullyQualifiedErrorId : NativeCommandError\n(?: *\n)?",
    re.MULTILINE,
)
# And what it makes of an empty line there.
_POWERSHELL_BLANK = re.compile(r"^System\.Management\.Automation\.RemoteException *$", re.MULTILINE)

# Each starts with a literal, which makes the search quick.
_SIGN = re.compile(r"IR (?:Dump|Pass|Deleted|Before Last|after) ")
_OTHER_SIGN = re.compile(r": (?:BEFORE|AFTER) ")
_OPENING = re.compile(
    r"(?:[;#] |// )?\*\*\* (?:IR (?:Dump|Pass|Deleted) |Dump of (?:Module )?IR )"
    r"|// -----// IR Dump |IR after \S+: *$|(?<!-)--+[^\s-]\S*: \w+: (?:BEFORE|AFTER) "
)
_IR_FOLLOWS = re.compile(
    r"""\s*(?:[;#!"]|\*\*\* |// |define |module |label |func_ir |[a-z_]+\.\w|\Z)"""
)
_COMMENT = re.compile(r"\s*(?:;|//|# [A-Z-]+:)")
_CODE = re.compile(r"\s*[%!]|.* = ")
_TOKEN = re.compile(r"(?P<number> *\d+)|(?P<word>[A-Za-z]+)|[ \t]+|.")
_TIME = re.compile(r"\d+(?:[-:./]\d+)+(?:,\d{3})?")
_NUMBER = re.compile(r"\d+")
# It ends in a time, with its zone or its stream, or in a mark that closes a tag.
_STAMP = re.compile(r".*(?:\d[:.,]\d+Z?(?: ?\d*[A-Z]{1,3}| ?[+-][\d:]*)?|\d.*[]:>]|\|)$|\d{10}$")
# A number and a word in brackets: too unlike IR to be a part of it, wherever it stands.
_TAG = re.compile(r"(?=[A-Z\[])(?=.*[a-z]).*(?:\[[^]]*\d\]|\d<\w+>).*:\s*")
_LINE = re.compile(r"^[^\n]*", re.MULTILINE)
_LONGEST_PREFIX = 500
_LINES_AT_BANNER = 12
_SAMPLED_LINES = 200


class _Prefix(NamedTuple):
    start: re.Pattern[str]
    """Matches at the start of a line."""
    each: re.Pattern[str]
    """The same after a line feed, which is far quicker to search for."""

    @classmethod
    def of(cls, shape: str, lines: list[str]) -> "_Prefix":
        # The narrowest gap belongs to the prefix; the rest is the IR's own indentation.
        gaps = (re.match(rf"(?=({shape}))\1([ \t]*)\S", line) for line in lines)
        pattern = rf"{shape}[ \t]{{0,{min((len(gap[2]) for gap in gaps if gap), default=1)}}}"
        return cls(re.compile(pattern), re.compile(rf"\n{pattern}"))


class _Banner(NamedTuple):
    line_start: int
    start: int
    line_end: int


class LogCleaner:
    """Cleans one log, which comes in pieces of whole lines."""

    def __init__(self) -> None:
        self.rivals: tuple[str, str] | None = None
        """The prefixes of two processes whose banners take turns."""
        self._prefix: _Prefix | None = None
        self._first_banner = ""
        self._own_prefix = ""
        """That of the latest banner that had one."""
        self._writers: set[str] = set()
        self._tags_each_write = False

    def clean(self, pieces: Iterable[str]) -> Iterator[str]:
        for text, following in pairwise(chain(map(self._plain, pieces), [""])):
            yield self._clean(text, following)

    def _plain(self, text: str) -> str:
        if "\x1b" in text:
            text = _ESCAPE.sub("", text)
        if "\n" not in text:
            text = text.replace("\r", "\n")
        if "\r" in text:
            # A progress meter ends its line with CR alone, and the compiler writes on from there.
            text = text.replace("\r\n", "\n") if "\r\r" not in text else text
            text = _CARRIAGE_RETURNS.sub("\n", text)
        if "\ufeff" in text:
            text = text.removeprefix("\ufeff").replace("\n\ufeff", "\n").replace("\t\ufeff", "\t")
        # Copied from a web page. Compilers that print banners escape it in their strings.
        if "\xa0" in text and (self._first_banner or _SIGN.search(text.replace("\xa0", " "))):
            text = text.replace("\xa0", " ")
        return text

    def _clean(self, text: str, following: str) -> str:
        banners = list(_banners(text))
        if not self._first_banner and not banners:
            is_kept = self._prefix and self._prefix.start.match(text)
            self._prefix = self._prefix if is_kept else _common_stamp(text)
        parts, done = [], 0
        for banner in banners:
            before = text[banner.line_start : banner.start]
            if not (self._prefix.start.fullmatch(before) if self._prefix else not before):
                if self._first_banner:
                    parts.append(self._stripped(text[done : banner.line_start]))
                    done = banner.line_start
                lines = chain(_lines(text, banner.line_end), _lines(following, 0))
                self._learn(before, list(islice(lines, _LINES_AT_BANNER)))
            self._first_banner = self._first_banner or text[banner.start : banner.line_end]
            if self._prefix and (own := self._prefix.start.match(before)):
                self._note_writer(own[0])
        text = "".join((*parts, self._stripped(text[done:])))
        if "NativeCommandError" in text:
            text = _POWERSHELL_ERROR.sub(r"\1", text)
        if "RemoteException" in text:
            text = _POWERSHELL_BLANK.sub("", text)
        if self._first_banner.endswith((" ", "\t")):
            # A terminal pads every line.
            text = "\n".join(line.rstrip(" \t") for line in text.split("\n"))
        is_glued = any(banner.start > banner.line_start for banner in banners)
        return _unglued(text, self._first_banner) if is_glued else text

    def _learn(self, before: str, lines: list[str]) -> None:
        """The prefix is as much of the text before a banner as the next lines begin with too."""
        if not before:
            self._prefix = None
        elif lines:
            shapes = (shape for shape in _shapes(before) if _begins(shape, lines))
            prefix = _Prefix.of(next(shapes, ""), lines)
            is_indentation = prefix.start.pattern.startswith("[ \\t]")
            self._prefix = None if is_indentation and not _is_indented(before, lines) else prefix

    def _stripped(self, text: str) -> str:
        if not self._prefix:
            return text
        stripped = self._prefix.each.sub("\n", "\n" + text)[1:]
        tag = self._prefix.start
        if not _TAG.fullmatch(self._own_prefix):
            return stripped
        # mpirun tags whatever it reads, and an unbuffered compiler writes a word at a time.
        self._tags_each_write = self._tags_each_write or any(
            not _is_quoted(stripped, found.start()) for found in tag.finditer(stripped)
        )
        if not self._tags_each_write:
            return stripped
        for line in () if self.rivals else text.split("\n"):
            writers = sorted(map(_writer_of, set(tag.findall(line))))
            if writers and _are_rivals(writers[0], writers[-1]):
                self.rivals = (writers[0], writers[-1])
                break
        return tag.sub("", stripped)

    def _note_writer(self, prefix: str) -> None:
        previous, writer, self._own_prefix = (
            _writer_of(self._own_prefix),
            _writer_of(prefix),
            prefix,
        )
        if writer in self._writers and _are_rivals(writer, previous):
            self.rivals = self.rivals or (writer, previous)
        self._writers.add(writer)


def _writer_of(prefix: str) -> str:
    return _TIME.sub("", prefix).strip()


def _are_rivals(writer: str, other: str) -> bool:
    """Letters alone may tell a stream or a level."""
    return _NUMBER.findall(writer) != _NUMBER.findall(other)


def _is_quoted(text: str, position: int) -> bool:
    return bool(text.count('"', text.rfind("\n", 0, position) + 1, position) % 2)


def _banners(text: str) -> Iterator[_Banner]:
    """The first on each line, unless a string or a comment merely quotes it."""
    position, signs = 0, _SIGN if _SIGN.search(text) else _OTHER_SIGN
    while sign := signs.search(text, position):
        line_start = text.rfind("\n", 0, sign.start()) + 1
        position = text.find("\n", sign.end()) % (len(text) + 1)
        if opening := _OPENING.search(text, line_start, position):
            before = text[line_start : opening.start()]
            if not before or not (_is_quoted(text, opening.start()) or _COMMENT.match(before)):
                yield _Banner(line_start, opening.start(), position)


def _unglued(text: str, first_banner: str) -> str:
    """A test runner or a build tool may leave its line unfinished where a banner begins."""
    cuts = []
    for line_start, start, line_end in _banners(text):
        # A summary may quote the log's first line, and any sentence may end in "IR after x:".
        is_doubtful = text[start] == "I" or text[start:line_end] == first_banner
        if start > line_start and (not is_doubtful or _IR_FOLLOWS.match(text, line_end)):
            cuts.append(start)
    return "\n".join(text[start:stop] for start, stop in pairwise([0, *cuts, len(text)]))


def _lines(text: str, position: int) -> Iterator[str]:
    """The beginnings of those that are not blank."""
    beginnings = (line[0][:_LONGEST_PREFIX] for line in _LINE.finditer(text, position))
    return (line for line in beginnings if line.strip())


def _shapes(text: str) -> list[str]:
    """Patterns for the text and for its beginnings, longest first, with numbers left open."""
    shapes, shape = [], ""
    for token in _TOKEN.finditer(text[:_LONGEST_PREFIX]):
        if _CODE.match(text, 0, token.end() + 1):
            break
        if token["number"]:
            is_padded = token[0].startswith(" ") or shape.endswith((r"\[", r"\("))
            shape += r" *\d+" if is_padded else r"\d+"
        elif token["word"] and len(token[0]) <= 3 and token[0][0].isupper():
            shape += "[A-Z][A-Za-z]{0,2}"  # A month, a day, AM or PM, a stream's letter.
        else:
            shape += re.escape(token[0])
        if not token[0].isspace():
            shapes.append(shape)
    return shapes[::-1]


def _begins(shape: str, lines: list[str]) -> bool:
    """Whether it begins the first of the lines and most of the rest."""
    pattern = re.compile(rf"{shape}(?<![A-Za-z](?=[a-z]))")
    matches = [bool(pattern.match(line)) for line in lines]
    return matches[0] and 2 * sum(matches) > len(lines)


def _is_indented(before: str, lines: list[str]) -> bool:
    return all(line[0] in " \t" for line in (before, *lines))


def _common_stamp(text: str) -> _Prefix | None:
    """With no banner to go by, only what nearly every line begins with and looks like no IR."""
    lines = list(islice(_lines(text, 0), _SAMPLED_LINES))
    # Where a tab continues a record, the stamps are the format's own.
    if len(lines) < 3 or "\n\t" in text:
        return None
    line = lines[len(lines) // 2]
    for shape in _shapes(line):
        pattern = re.compile(rf"{shape}(?!\S)")
        own = pattern.match(line)
        if not own or not _STAMP.match(own[0]) or _COMMENT.match(line) or line[0].isspace():
            continue
        if not pattern.match(lines[0]) and not pattern.match(lines[1]):
            continue
        if 10 * sum(bool(pattern.match(each)) for each in lines) >= 9 * len(lines):
            return _Prefix.of(shape, lines)
    return None
