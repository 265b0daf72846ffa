"""The shuffle of `engine.deck`, compiled, for the deals and reshuffles in `rounds`.

SHAKE-128 is written out, since `hashlib` would need the GIL. The names are those of FIPS 202: the
hash's state is 5 rows of 5 64-bit lanes, which absorb the input a byte at a time.
"""

from typing import Any

import numpy as np

from trashgolf.rl.compiled.common import unsigned
from trashgolf.rl.compiled.compiling import inlined
from trashgolf.rl.compiled.dtypes import Array, GameState

_BLOCK_BYTES = 168  # how much the hash takes in or gives out between permutations
_PREFIX = np.frombuffer(b"trashgolf/1", np.uint8).copy()
_SLASH, _DIGIT_ZERO = b"/0"


def _keccak_tables() -> tuple[Array, tuple[int, ...]]:
    """The round constants and each lane's rotation, as FIPS 202 derives them."""
    constants, register = [0] * 24, 1
    for bit in range(24 * 7):
        constants[bit // 7] |= (register & 1) << ((1 << (bit % 7)) - 1)
        register = (register << 1) ^ (0x171 * (register >> 7))
    rotations, x, y = [0] * 25, 1, 0
    for step in range(1, 25):
        rotations[x + 5 * y] = step * (step + 1) // 2 % 64
        x, y = y, (2 * x + 3 * y) % 5
    return np.array(constants, np.uint64), tuple(rotations)


_ROUND_CONSTANTS, _ROTATIONS = _keccak_tables()
Lane = np.uint64
Row = tuple[Lane, Lane, Lane, Lane, Lane]


@inlined
def shuffle(state: GameState, card_count: int, seed_bytes: Array) -> None:
    """Shuffle the first `card_count` cards of the stock. The top card ends up last.

    The seed that is hashed is the batch's, then the game's index in the batch, and then how many
    games came before it at that index, if any did.
    """
    lanes = np.zeros(25, np.uint64)
    offset = _absorb(lanes, 0, _PREFIX)
    offset = _absorb_number(lanes, offset, np.int64(state.round_number))
    offset = _absorb_number(lanes, offset, np.int64(state.reshuffle_count))
    offset = _absorb(lanes, offset, seed_bytes)
    offset = _absorb_number(lanes, offset, state.batch_index)
    if state.earlier_game_count:
        offset = _absorb_number(lanes, offset, state.earlier_game_count)
    # SHAKE's padding: these bits after the text, and one at the end of the block.
    lanes[offset >> 3] ^= np.uint64(0x1F << (8 * (offset & 7)))
    lanes[_BLOCK_BYTES // 8 - 1] ^= np.uint64(1) << np.uint64(63)
    cards, word_index = state.stock, _BLOCK_BYTES // 4
    for unshuffled_count in range(card_count, 1, -1):
        if word_index == _BLOCK_BYTES // 4:
            _permute(lanes)
            word_index = 0
        random_word = np.uint32(
            lanes[unsigned(word_index >> 1)] >> np.uint64(32 * (word_index & 1))
        )
        swap_index = np.uint32(random_word % np.uint32(unshuffled_count))
        last_index = unsigned(unshuffled_count - 1)
        cards[swap_index], cards[last_index] = cards[last_index], cards[swap_index]
        word_index += 1
    for low in range(card_count // 2):  # reverse, so that the top card is last
        high = unsigned(card_count - 1 - low)
        cards[low], cards[high] = cards[high], cards[low]
    state.stock_size = card_count


@inlined
def _absorb(lanes: Array, offset: int, data: Array) -> int:
    for byte in data:
        offset = _absorb_byte(lanes, offset, np.int64(byte))
    return offset


@inlined
def _absorb_number(lanes: Array, offset: int, number: Any) -> int:
    """Absorb a slash, and then the number in decimal."""
    offset, place_value = _absorb_byte(lanes, offset, _SLASH), 1
    while place_value * 10 <= number:
        place_value *= 10
    while place_value > 1:
        offset = _absorb_byte(lanes, offset, _DIGIT_ZERO + number // place_value)
        number, place_value = number % place_value, place_value // 10
    return _absorb_byte(lanes, offset, _DIGIT_ZERO + number)


@inlined
def _absorb_byte(lanes: Array, offset: int, byte: Any) -> int:
    lanes[offset >> 3] ^= np.uint64(byte) << np.uint64(8 * (offset & 7))
    if offset + 1 < _BLOCK_BYTES:
        return offset + 1
    _permute(lanes)
    return 0


@inlined
def _permute(lanes: Array) -> None:
    """Keccak-f[1600], on rows held as tuples so that they can stay in registers."""
    a, b, c = _row(lanes, 0), _row(lanes, 5), _row(lanes, 10)
    d, e = _row(lanes, 15), _row(lanes, 20)
    r = _ROTATIONS
    for constant in _ROUND_CONSTANTS:
        parity = _xor(_xor(_xor(a, b), _xor(c, d)), e)
        parity = _xor(
            (parity[4], parity[0], parity[1], parity[2], parity[3]),
            _rotate_row(parity[1:] + parity[:1], (1, 1, 1, 1, 1)),
        )
        a = _xor(a, parity)
        b = _xor(b, parity)
        c = _xor(c, parity)
        d = _xor(d, parity)
        e = _xor(e, parity)
        a, b, c, d, e = (
            _chi(_rotate_row((a[0], b[1], c[2], d[3], e[4]), (r[0], r[6], r[12], r[18], r[24]))),
            _chi(_rotate_row((a[3], b[4], c[0], d[1], e[2]), (r[3], r[9], r[10], r[16], r[22]))),
            _chi(_rotate_row((a[1], b[2], c[3], d[4], e[0]), (r[1], r[7], r[13], r[19], r[20]))),
            _chi(_rotate_row((a[4], b[0], c[1], d[2], e[3]), (r[4], r[5], r[11], r[17], r[23]))),
            _chi(_rotate_row((a[2], b[3], c[4], d[0], e[1]), (r[2], r[8], r[14], r[15], r[21]))),
        )
        a = (a[0] ^ constant, a[1], a[2], a[3], a[4])
    for x in range(5):
        lanes[x], lanes[5 + x], lanes[10 + x] = a[x], b[x], c[x]
        lanes[15 + x], lanes[20 + x] = d[x], e[x]


@inlined
def _row(lanes: Array, offset: int) -> Row:
    return lanes[offset], lanes[offset + 1], lanes[offset + 2], lanes[offset + 3], lanes[offset + 4]


@inlined
def _xor(p: Row, q: Row) -> Row:
    return p[0] ^ q[0], p[1] ^ q[1], p[2] ^ q[2], p[3] ^ q[3], p[4] ^ q[4]


@inlined
def _chi(row: Row) -> Row:
    a, b, c, d, e = row
    return a ^ (~b & c), b ^ (~c & d), c ^ (~d & e), d ^ (~e & a), e ^ (~a & b)


@inlined
def _rotate_row(row: Row, shifts: tuple[int, ...]) -> Row:
    a, b, c, d, e = row
    return (
        _rotate_left(a, shifts[0]),
        _rotate_left(b, shifts[1]),
        _rotate_left(c, shifts[2]),
        _rotate_left(d, shifts[3]),
        _rotate_left(e, shifts[4]),
    )


@inlined
def _rotate_left(lane: Lane, shift: int) -> Lane:
    return (lane << np.uint64(shift)) | (lane >> np.uint64(-shift & 63))
