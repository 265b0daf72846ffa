"""Visitors to a served table who speak plain HTTP, and the check on what a seat was sent."""

import json
import re
from contextlib import closing
from http.client import HTTPConnection
from http.cookies import SimpleCookie
from typing import NamedTuple
from urllib.parse import urlsplit

import trashgolf as tg
from trashgolf.render import card_label

CARD = re.compile(r'(?<=")[A2-9TJQK][cdhs](?=")|(?:10|[A2-9JQK])[♣♦♥♠]|\bJk\b')
# In a page: each score or status that its box, or the screen's edge, cuts off.
CUT_TEXT = """() => [...document.querySelectorAll(".seat p span, .score-grid td, .working dd")]
  .filter(node => {
    const range = document.createRange();
    range.selectNodeContents(node);
    const text = range.getBoundingClientRect();
    const { left, right } = node.closest(".seat, td, dd").getBoundingClientRect();
    return text.width && (text.left < left - 1 || text.right > Math.min(right + 1, innerWidth));
  }).map(node => node.textContent)"""


class Answer(NamedTuple):
    status: int
    headers: object
    body: bytes

    @property
    def json(self):
        return json.loads(self.body)

    @property
    def refusal(self):
        return self.status, self.json["error"]["message"]


class Visitor:
    """Like a browser, it keeps its cookies. `heard` is all that it was sent on its line."""

    def __init__(self, url, path=None):
        self.address, self.path = urlsplit(url).netloc, path
        self.cookies, self.heard, self.line = {}, [], None

    def send(self, method, path, body=None, **headers):
        cookies = "; ".join(f"{name}={value}" for name, value in self.cookies.items())
        headers = {"Cookie": cookies, "Origin": f"http://{self.address}"} | headers
        connection = HTTPConnection(self.address, timeout=30)
        body = json.dumps(body) if isinstance(body, dict) else body
        connection.request(method, path, body, {k: v for k, v in headers.items() if v})
        return connection

    def request(self, method, path, body=None, **headers):
        with closing(self.send(method, path, body, **headers)) as connection:
            response = connection.getresponse()
            for line in response.headers.get_all("Set-Cookie", ()):
                self.cookies |= {name: part.value for name, part in SimpleCookie(line).items()}
            return Answer(response.status, response.headers, response.read())

    def get(self, what):
        return self.request("GET", f"{self.path}/{what}")

    def ask(self, what, **body):
        body = {"state_version": self.picture["state_version"]} | body if self.heard else body
        return self.request("POST", f"{self.path}/{what}", body)

    def does(self, what, **body):
        answer = self.ask(what, **body)
        assert answer.status == 200, answer.body
        return answer.json

    def listen(self):
        self.leave()
        connection = self.send("GET", f"{self.path}/stream?page={id(self)}")
        self.line = connection, connection.getresponse()
        assert self.line[1].status == 200, self.line[1].read()
        self._hear()
        return self

    def leave(self):
        for part in self.line or ():
            part.close()
        self.line = None

    @property
    def picture(self):
        return self.heard[-1]

    def sees(self, holds):
        while not holds(self.picture):
            self._hear()
        return self.picture

    def reaches(self, phase):
        return self.sees(lambda picture: picture["phase"] == phase)

    def move(self, move):
        """Make it at this seat's next turn, and wait to see it made."""
        moment = self.sees(lambda picture: "turn" in picture)["state_version"]
        self.does("move", move=move)
        return self.sees(lambda picture: picture["state_version"] != moment)

    def _hear(self):
        for _ in range(6):  # a blank line or a heartbeat
            if (line := self.line[1].readline()).startswith(b"data: "):
                return self.heard.append(json.loads(line[6:]))
        raise AssertionError(f"nothing more was sent after {self.heard[-1:]}")


def host_of(url, game="golf", **setup):
    host = Visitor(url)
    answer = host.request("POST", "/t", {"game": game, "name": "Ann"} | setup)
    assert answer.status == 200, answer.body
    host.path = answer.json["path"]
    return host.listen()


def table_of(url, game="golf", names=("Bob",), **setup):
    """Ann, who is the host, and her guests, with the cards dealt."""
    people = [host := host_of(url, game, **setup)]
    for name in names:
        people.append(guest := Visitor(url, host.path))
        guest.does("join", name=name)
        guest.listen()
    host.sees(lambda picture: len(picture["seats"]) == len(people))
    host.does("deal")
    for person in people:
        person.reaches("play")
    return people


def moves_offered(picture):
    turn = picture.get("turn", {"tap_actions": {}, "buttons": []})
    return [o["move"] for o in turn["tap_actions"].values() if "move" in o] + turn["buttons"]


def replay_of(server, path, number=1):
    return server.folder / f"{path.removeprefix('/t/')}-{number}.jsonl"


def known_from(log):
    """The card at each spot as far as this seat log tells, and those that may be discards."""
    known, pile = {}, []
    for record in log:
        kind, seat = record["type"], record.get("player")
        if kind == "deal":
            known, pile = {}, [record["upcard"]]
        elif kind in {"peek", "reveal"}:
            known |= {(seat, s): c for s, c in zip(record["slots"], record["cards"], strict=True)}
        elif kind in {"place", "flip"}:
            known[seat, record["slot"]] = record["card"] or known["held"]
        if kind in {"draw", "take", "place"}:
            known["held"] = record.get("replaced", record["card"])
        pile += [record[key] for key in ("card", "replaced") if record.get(key)]
    return known, pile


def check_picture(picture, game, seat):
    """Every card in it is where the seat's log has shown it, by the moment that it was sent."""
    rest = dict(picture)
    assert rest["own_seat"] == seat or rest["phase"] == "lobby"
    if "setup" in rest:  # its rank reminders have Jk as a key
        rest["setup"] = rest["setup"] | {"rules": rest["setup"]["rules"] | {"rank_reminders": None}}
    allowed = []
    if rest["phase"] != "lobby":
        log = game.seat_log(seat)[1 : picture["state_version"][1] + 1]
        public = game.seat_log(None)[1 : len(log) + 1]
        assert set(rest.pop("move_messages")) <= {
            tg.narrate(record, game.players) for record in public
        }
        if "lost a turn" in rest.get("reminder", ""):
            discarded = {card_label(it["card"]) for it in public if it["type"] == "discard"}
            assert set(CARD.findall(rest.pop("reminder"))) <= discarded
        while picture["phase"] == "scored" and log[-1]["type"] != "round_end":
            log.pop()
        table, (known, passed) = dict(rest.pop("table")), known_from(log)
        for owner, drawn in enumerate(table.pop("seats")):
            for slot, card, *_ in (slot for row in drawn.get("rows") for slot in row):
                assert card in {None, known.get((owner, slot))}
            rest[owner] = drawn | {"rows": None}
        held, discard = table.pop("held_card"), table.pop("top_discard")
        assert held in {None, known.get("held")} and discard in {None, *passed}
        rest["table"], allowed = table, [card_label(card) for card in (held, discard) if card]
        allowed += ["Jk"] * ("Jk" in known.values() and "working" in rest)
    text = json.dumps(rest, ensure_ascii=False)
    assert set(CARD.findall(text)) <= set(allowed) and game.seed not in text
