"""Reading a file as blocks of whole UTF-8 lines, in bounded memory. It may be gzip or UTF-16.

A chunk is a piece of the data that may end anywhere. A block ends at the end of a line.
"""

import codecs
import os
import zlib
from collections.abc import Iterator
from contextlib import suppress
from io import BytesIO
from itertools import chain
from typing import IO

from trashgolf._util.wording import quote
from trashgolf.errors import InvalidArgument

Source = str | os.PathLike[str] | bytes | bytearray | memoryview | IO[bytes]

MAX_LINE_BYTES = 1024 * 1024
_CHUNK_BYTES = 128 * 1024
_GZIP_MAGIC = b"\x1f\x8b"
_GZIP_WBITS = 16 + zlib.MAX_WBITS  # the 16 tells zlib to expect gzip's header


class StreamError(Exception):
    """The next line cannot be read, and neither can anything after it."""

    def __init__(self, code: str, message: str) -> None:
        super().__init__(code, message)
        self.code = code
        self.message = message


class TruncatedStream(StreamError):
    """The file ends too soon, and nothing else is wrong with it."""


def read_line_blocks(source: Source) -> Iterator[bytes]:
    """Yield whole lines as soon as they arrive. Only the last may lack its line feed."""
    partial_line = b""
    for chunk in _as_utf8(decompress_chunks(read_chunks(source))):
        # A chunk is shorter than the limit, so only a line that spans chunks can exceed it.
        first_newline = chunk.find(b"\n")
        line_length = len(partial_line) + (len(chunk) if first_newline < 0 else first_newline)
        if line_length > MAX_LINE_BYTES:
            raise StreamError("limit", "the line is longer than 1 MiB; the rest was not read")
        if first_newline < 0:
            partial_line += chunk
        else:
            block_end = chunk.rindex(b"\n") + 1
            yield partial_line + chunk[:block_end]
            partial_line = chunk[block_end:]
    if partial_line:
        yield partial_line


def is_gzip(path: str | os.PathLike[str]) -> bool:
    with open(path, "rb") as file:
        return file.read(len(_GZIP_MAGIC)) == _GZIP_MAGIC


def read_chunks(source: Source) -> Iterator[bytes]:
    if isinstance(source, bytes | bytearray | memoryview):
        yield from read_chunks(BytesIO(source))
    elif isinstance(source, str) and "\n" in source and not os.path.exists(source):
        raise InvalidArgument("text is taken for a path; to pass a file's content, .encode() it")
    elif isinstance(source, str | os.PathLike):
        with open(source, "rb") as file:
            yield from read_chunks(file)
    elif hasattr(source, "read"):
        read = getattr(source, "read1", source.read)  # read1 does not wait for a full chunk
        while chunk := read(_CHUNK_BYTES):
            if isinstance(chunk, str):
                raise InvalidArgument('the file is open as text; open it with mode "rb"')
            yield chunk
    else:
        raise InvalidArgument(f"a source is a path, bytes or a binary file, not {quote(source)}")


def _peek_two_bytes(chunks: Iterator[bytes]) -> tuple[bytes, Iterator[bytes]]:
    """Return the first two bytes, and an iterator that still yields all of the data."""
    head = b""
    for chunk in chunks:
        head += chunk
        if len(head) >= 2:
            break
    return head[:2], chain([head], chunks)


def decompress_chunks(chunks: Iterator[bytes]) -> Iterator[bytes]:
    """Decompress the chunks if they are gzip, and otherwise pass them through."""
    magic, chunks = _peek_two_bytes(chunks)
    if magic != _GZIP_MAGIC:
        yield from chunks
        return
    decompressor = zlib.decompressobj(_GZIP_WBITS)
    for chunk in chunks:
        compressed = chunk
        while True:
            if decompressor.eof:
                # Skip padding, or the newline that an editor adds.
                compressed = compressed.lstrip(b"\0 \t\r\n")
                if not compressed:
                    break
                if not _GZIP_MAGIC.startswith(compressed[:2]):
                    raise StreamError("syntax", "the gzip data is whole, but other data follows it")
                decompressor = zlib.decompressobj(_GZIP_WBITS)
            decompressor_before = decompressor.copy()
            try:
                decompressed = decompressor.decompress(compressed, _CHUNK_BYTES)
            except zlib.error:
                yield _decompress_until_error(decompressor_before, compressed)
                raise StreamError("syntax", "the gzip data is damaged here") from None
            yield decompressed
            compressed = (
                decompressor.unused_data if decompressor.eof else decompressor.unconsumed_tail
            )
            if not compressed and not decompressed:
                break
    if not decompressor.eof:
        raise TruncatedStream("syntax", "the gzip file is cut off here")


def _decompress_until_error(decompressor: "zlib._Decompress", compressed: bytes) -> bytes:
    """Return the data before the damage. zlib drops it, but a killed run needs it to resume."""
    decompressed = bytearray()
    with suppress(zlib.error):
        for index in range(len(compressed)):
            decompressed += decompressor.decompress(compressed[index : index + 1])
    return bytes(decompressed)


def _as_utf8(chunks: Iterator[bytes]) -> Iterator[bytes]:
    magic, chunks = _peek_two_bytes(chunks)
    if magic not in {codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE}:
        yield from chunks
        return
    # Bad UTF-16 becomes bad UTF-8, so that the error is reported on its own line.
    decoder = codecs.getincrementaldecoder("utf-16")("surrogatepass")
    for chunk in chunks:
        yield decoder.decode(chunk).encode("utf-8", "surrogatepass")
    leftover_bytes, _ = decoder.getstate()
    if leftover_bytes:
        yield b"\xff"  # never valid in UTF-8


def decode_line(line: bytes) -> str:
    """Return the line as text without a byte order mark. Raises `ValueError` with the cause."""
    if b"\0" in line:
        raise ValueError(
            "the line holds NUL bytes, so this is binary data, UTF-32, or UTF-16 without its "
            "byte order mark; save the file as UTF-8"
        )
    try:
        return line.decode().lstrip("\ufeff")
    except UnicodeDecodeError as error:
        raise ValueError(
            f"byte {error.start + 1} of the line is not UTF-8; save the file as UTF-8"
        ) from None
