import codecs
import re

import pytest

from ir_trace_widget.readers.decoding import clean_log
from tests.reading import SAMPLES, mlir_log, read_data

TEXT_SUFFIXES = (".log", ".mlir", ".ll", ".txt", ".py", ".tir")
PREFIXES = [
    "2026-03-04T05:06:07.1234567Z ",
    "[2026-03-04T05:06:07.123Z] ",
    "2026-03-04 05:06:07,123 ",
    "2026-03-04T05:06:07.123456Z 01E ",
    "build (ubuntu)\tRun the tests\t2026-03-04T05:06:07.1234567Z ",
    "05:06:07  ",
    "[05:06:07] ",
    "Mar  4 05:06:07 ",
    "[  12.345678] ",
    "#12 3.456 ",
    "17: ",
    "2026-03-04T05:06:07.1234567Z #12 3.456 ",
]
CHATTER = (
    "[12/80] Building CXX object a.o\n"
    "make[2]: Entering directory '/src'\n"
    "a.cpp:3:7: warning: unused variable 'x' [-Wunused-variable]\n"
    "    3 |   int x;\n"
    "      |       ^\n"
    "-- Configuring done\n"
)
POWERSHELL = (
    "At line:1 char:1\n+ mlir-opt in.mlir 2> log.txt\n+ ~~~~~~~~~~~~~~~~\n"
    "    + CategoryInfo          : NotSpecified: (:String) [], RemoteException\n"
    "    + FullyQualifiedErrorId : NativeCommandError\n \n"
)
SAVINGS = {
    "crlf": lambda log: log.replace("\n", "\r\n"),
    "crlf twice": lambda log: log.replace("\n", "\r\r\n"),
    "cr": lambda log: log.replace("\n", "\r"),
    "bom": lambda log: codecs.BOM_UTF8 + log.encode(),
    "utf-16": lambda log: log.replace("\n", "\r\n").encode("utf-16"),
    "utf-16 big-endian without a mark": lambda log: log.encode("utf-16-be"),
    "powershell": lambda log: "mlir-opt.exe : " + log.replace("\n", "\n" + POWERSHELL, 1),
    "colours": lambda log: re.sub(r"%\w+|error:|IR Dump", "\x1b[0;1;31m\\g<0>\x1b[0m", log),
    "progress": lambda log: log.replace("// -----// IR", "\r[1/2] Linking\x1b[K\r// -----// IR"),
    "padded by a terminal": lambda log: log.replace("\n", "   \n"),
    "copied from a page": lambda log: log.replace(" ", "\xa0"),
    "chatter": lambda log: log.replace("// -----// IR", CHATTER + "// -----// IR") + CHATTER,
    "chatter inside": lambda log: log.replace("{\n  %", "{\n[3/9] Linking\n  %"),
    "chatter that is not UTF-8": lambda log: b"caf\xe9\n" + log.encode(),
}


def stamped(log, prefix):
    return "".join(prefix + line for line in log.splitlines(keepends=True))


@pytest.mark.parametrize("name", ["both", "failed", "after-change-timing"])
@pytest.mark.parametrize("saving", SAVINGS)
def test_a_log_as_users_have_it_reads_like_a_clean_one(name, saving):
    log = mlir_log(name).replace(" \n", "\n")
    assert read_data(SAVINGS[saving](log)) == read_data(log)


@pytest.mark.parametrize("prefix", PREFIXES)
def test_what_ci_puts_before_every_line_is_removed(prefix):
    log = mlir_log("failed")
    assert clean_log(stamped(log, prefix)) == log
    trimmed = re.sub(r" +\n", "\n", stamped(log, prefix))
    assert clean_log(trimmed) == re.sub(r" +\n", "\n", log)


@pytest.mark.parametrize("prefix", [*PREFIXES, "db-1  | ", "1772600000 "])
@pytest.mark.parametrize("line", ["00000000\n", "call f\n", "%1 = add 1.5\n", "!1 = !{}\n"])
def test_with_no_banner_a_stamp_goes_and_what_all_lines_say_stays(prefix, line):
    assert clean_log(stamped(line * 20, prefix)) == clean_log(line * 20) == line * 20


def test_records_that_tabs_continue_keep_their_stamps():
    text = 'V0304 05:06:07.123 42 log.py:28] {"str": 1}\n' * 300 + "\tpayload\n"
    assert clean_log(text) == text


def test_a_banner_of_dashes_tells_the_prefix_too():
    text = "-----m.f: nopython: AFTER dce-----\nlabel 0:\n    a = arg(0)\n    return a\n"
    assert clean_log(stamped(text, "E   ")) == text


def test_blank_lines_outlast_line_ends_of_cr_alone():
    assert clean_log("a\r\rb\r") == "a\n\nb\n"


def test_a_stamped_part_of_a_longer_log_is_cleaned():
    log, rest = mlir_log("failed"), CHATTER * 200
    assert read_data(rest + stamped(log, "#12 3.456 ") + rest) == read_data(log)


def test_no_sample_is_taken_for_a_stamped_log():
    texts = [path.read_text() for path in SAMPLES.rglob("*.*") if path.suffix in TEXT_SUFFIXES]
    assert len(texts) > 50
    assert all(clean_log(text) == text for text in texts if "\x1b" not in text)


def test_a_snapshot_loses_its_stamps_only_if_ir_lies_behind_them():
    text, events = (SAMPLES / "mlir" / "input.mlir").read_text(), "started\nran\nstopped\n"
    assert read_data(stamped(text, "05:06:07 ")).steps[0].after.text == text
    assert (
        read_data(stamped(events, "05:06:07 "), "text").steps[0].after.lines[0]
        == "05:06:07 started"
    )
