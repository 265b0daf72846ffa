"""Reading the lines of a user's text file, in any common encoding and with any line ending."""

import re
from collections.abc import Iterator

from trashgolf._util.streams import (
    Source,
    StreamError,
    decode_line,
    decompress_chunks,
    read_chunks,
    read_line_blocks,
)
from trashgolf.errors import InvalidInput

KIB = 1024
MIB = 1024 * KIB

Line = tuple[int, str]  # a line's number, from 1, and its text

_COMMENT = re.compile(r"(?:^|\s)#")
# For `str.translate`: turns unusual spaces into plain ones, and removes invisible characters.
PLAIN_SPACES = str.maketrans("\u00a0\u2007\u202f\u3000", "    ", "\u200b\u2060\ufeff\x1a")
_ENCODINGS = ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "cp1252"]


class LineError(InvalidInput):
    """An error on one line of a user's text file."""

    line: int

    def __init__(self, message: str, line: int = 1) -> None:
        super().__init__(message)
        self.line = line

    def __str__(self) -> str:
        return f"line {self.line}: {self.message}"

    def to_dict(self) -> dict[str, object]:
        return {**super().to_dict(), "line": self.line}


def read_line_batches(
    source: Source, file_description: str, max_bytes: int
) -> Iterator[list[Line]]:
    """Yield numbered lines in batches as they arrive, so that a pipe is never read ahead."""
    line_number = bytes_read = 0
    try:
        for block in read_line_blocks(source):
            bytes_read += len(block)
            if bytes_read > max_bytes:
                raise _too_large_error(file_description, max_bytes, line_number + 1)
            batch = []
            # PowerShell can double the CR of a CRLF.
            for raw_line in block.replace(b"\r\r\n", b"\n").splitlines():
                line_number += 1
                try:
                    batch.append((line_number, decode_line(raw_line).translate(PLAIN_SPACES)))
                except ValueError as error:
                    yield batch
                    raise LineError(str(error), line_number) from None
            yield batch
    except StreamError as error:
        raise LineError(error.message, line_number + 1) from None


def read_all_bytes(source: Source, file_description: str, max_bytes: int) -> bytes:
    """Return all the bytes, decompressed if they are gzip."""
    data = bytearray()
    try:
        for chunk in decompress_chunks(read_chunks(source)):
            data += chunk
            if len(data) > max_bytes:
                raise _too_large_error(
                    file_description, max_bytes, data.count(b"\n", 0, max_bytes) + 1
                )
    except StreamError as error:
        raise LineError(error.message, data.count(b"\n") + 1) from None
    return bytes(data)


def detect_encoding(data: bytes) -> str:
    import chardet  # noqa: PLC0415 - slow

    # chardet gives None for short text with a control character, like the Ctrl-Z that `copy` adds.
    return chardet.detect(data, include_encodings=_ENCODINGS, max_bytes=MIB)["encoding"] or "utf-8"


def decode_lines(data: bytes, encoding: str) -> list[str]:
    # PowerShell can double the CR of a CRLF.
    lines = re.split(r"\r\r\n|\r\n|\r|\n", data.decode(encoding, "replace").translate(PLAIN_SPACES))
    for line_number, line in enumerate(lines, 1):
        if "\0" in line or "\ufffd" in line:
            raise LineError(
                f"this is not text in {encoding.upper()}; save the file as UTF-8", line_number
            )
    return lines


def read_lines(source: Source, file_description: str, max_bytes: int) -> list[str]:
    data = read_all_bytes(source, file_description, max_bytes)
    return decode_lines(data, detect_encoding(data))


def _too_large_error(file_description: str, max_bytes: int, line_number: int) -> LineError:
    size_text = f"{max_bytes // MIB} MiB" if max_bytes >= MIB else f"{max_bytes // KIB} KiB"
    return LineError(f"{file_description} may have at most {size_text}", line_number)


def without_comment(text: str) -> str:
    """Remove a comment. It starts at a `#` that begins a word, so a name may contain a `#`."""
    return _COMMENT.split(text, maxsplit=1)[0]


def unquoted(text: str) -> str:
    """Remove the quotes that spreadsheets and `echo` on Windows leave around a value."""
    text = text.strip()
    if len(text) >= 2 and text[0] + text[-1] in {'""', "''", "“”"}:
        return text[1:-1].replace('""', '"').strip()
    return text
