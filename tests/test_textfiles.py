from pathlib import Path

import pytest

from neurogames.errors import UserError
from neurogames.files.text import read_text


def read(content, **options):
    Path("file.txt").write_bytes(content)
    return read_text("file.txt", "test", **options)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize(
    "text", ["a", "é", "x: 1 # 5°\n", "; naïve \u2013 “so” €\n###\n", "x\xa0y", '<?xml encoding="koi8-r"?><a b="é"/>']
)
def test_short_files_read_exactly_in_each_encoding(text, encoding):
    assert read(text.encode(encoding)) == text


def test_big_endian_utf16_and_bytes_that_windows_1252_lacks_are_read():
    assert read("\ufeffé\r\n".encode("utf-16-be")) == "é\n"
    assert read(b"a\x81\xe9") == "a\x81é"


def test_nul_bytes_are_dropped_between_lines_and_named_within_one():
    assert read(b"a\0\r\nb\n\0c\0\0") == "a\nb\nc"
    with pytest.raises(UserError, match="NUL byte within line 2"):
        read(b"a\nb\0c\n")


def test_a_caller_sets_the_limit():
    assert read(b"abc", max_bytes=3) == "abc"
    with pytest.raises(UserError, match="limit of 2 bytes"):
        read(b"abc", max_bytes=2)
