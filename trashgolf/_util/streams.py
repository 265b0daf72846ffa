"""From a file as people save it to blocks of whole UTF-8 lines, in bounded memory."""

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
_GZIP_MARK = b"\x1f\x8b"
_GZIP_WINDOW = 16 + zlib.MAX_WBITS


class StreamFault(Exception):
    """The line after those already given cannot be read, and so nothing after it can."""

    def __init__(self, code: str, message: str) -> None:
        super().__init__(code, message)
        self.code = code
        self.message = message


class CutOff(StreamFault):
    """The file ends too soon, and nothing else is wrong with it."""


def read_blocks(source: Source) -> Iterator[bytes]:
    """Yield whole lines as soon as they arrive. Only the last may lack its line feed."""
    unended = b""
    for chunk in _as_utf8(_unzipped(_chunks(source))):
        # A chunk is shorter than the limit, so only a line that spans chunks can pass it.
        first_end = chunk.find(b"\n")
        if len(unended) + (len(chunk) if first_end < 0 else first_end) > MAX_LINE_BYTES:
            raise StreamFault("limit", "the line is longer than 1 MiB; the rest was not read")
        if first_end < 0:
            unended += chunk
        else:
            cut = chunk.rindex(b"\n") + 1
            yield unended + chunk[:cut]
            unended = chunk[cut:]
    if unended:
        yield unended


def is_gzip(path: str | os.PathLike[str]) -> bool:
    with open(path, "rb") as file:
        return file.read(len(_GZIP_MARK)) == _GZIP_MARK


def _chunks(source: Source) -> Iterator[bytes]:
    if isinstance(source, bytes | bytearray | memoryview):
        yield from _chunks(BytesIO(source))
    elif isinstance(source, str) and "\n" in source and not os.path.exists(source):
        raise InvalidArgument("text is taken for a path; to pass a file's content, .encode() it")
    elif isinstance(source, str | os.PathLike):
        with open(source, "rb") as file:
            yield from _chunks(file)
    elif hasattr(source, "read"):
        read = getattr(source, "read1", source.read)  # read1 does not wait for a full chunk
        while chunk := read(_CHUNK_BYTES):
            if isinstance(chunk, str):
                raise InvalidArgument('the file is open as text; open it with mode "rb"')
            yield chunk
    else:
        raise InvalidArgument(f"a source is a path, bytes or a binary file, not {quote(source)}")


def _peek(chunks: Iterator[bytes]) -> tuple[bytes, Iterator[bytes]]:
    """The first two bytes, and all the chunks again."""
    head = b""
    for chunk in chunks:
        head += chunk
        if len(head) >= 2:
            break
    return head[:2], chain([head], chunks)


def _unzipped(chunks: Iterator[bytes]) -> Iterator[bytes]:
    mark, chunks = _peek(chunks)
    if mark != _GZIP_MARK:
        yield from chunks
        return
    member = zlib.decompressobj(_GZIP_WINDOW)
    for chunk in chunks:
        packed = chunk
        while True:
            if member.eof:
                packed = packed.lstrip(b"\0 \t\r\n")  # padding, or the newline that an editor adds
                if not packed:
                    break
                if not _GZIP_MARK.startswith(packed[:2]):
                    raise StreamFault("syntax", "the gzip data is whole, but other data follows it")
                member = zlib.decompressobj(_GZIP_WINDOW)
            before = member.copy()
            try:
                plain = member.decompress(packed, _CHUNK_BYTES)
            except zlib.error:
                yield _before_damage(before, packed)
                raise StreamFault("syntax", "the gzip data is damaged here") from None
            yield plain
            packed = member.unused_data if member.eof else member.unconsumed_tail
            if not packed and not plain:
                break
    if not member.eof:
        raise CutOff("syntax", "the gzip file is cut off here")


def _before_damage(member: "zlib._Decompress", packed: bytes) -> bytes:
    """zlib drops these bytes, but a run killed within a write resumes from them."""
    plain = bytearray()
    with suppress(zlib.error):
        for index in range(len(packed)):
            plain += member.decompress(packed[index : index + 1])
    return bytes(plain)


def _as_utf8(chunks: Iterator[bytes]) -> Iterator[bytes]:
    mark, chunks = _peek(chunks)
    if mark not in {codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE}:
        yield from chunks
        return
    # Bad UTF-16 becomes bad UTF-8, so that the fault is found on its own line.
    decoder = codecs.getincrementaldecoder("utf-16")("surrogatepass")
    for chunk in chunks:
        yield decoder.decode(chunk).encode("utf-8", "surrogatepass")
    if decoder.getstate()[0]:
        yield b"\xff"


def decode_line(line: bytes) -> str:
    """The line as text without a byte order mark. Raises `ValueError` with the cause."""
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
