"""Who can reach the server, what they may ask of it, and how much."""

import json
import os
import socket
from contextlib import ExitStack, closing
from types import SimpleNamespace

import psutil
import pytest

import trashgolf as tg
from trashgolf.web.server import addresses, limits
from trashgolf.web.server import server as server_module
from visitors import Visitor, host_of, table_of

NEW = {"game": "golf", "name": "Ann"}


@pytest.fixture
def server(serve):
    return serve()


def test_only_its_own_names_and_pages_are_answered(server):
    visitor, port = Visitor(server.url), server.url.split(":")[2][:-1]
    for host, status in [
        (f"localhost:{port}", 200), ("127.0.0.1", 200), ("elsewhere.test", 403),
        ("127.0.0.1.elsewhere.test", 403), ("elsewhere.test@127.0.0.1", 403), ("localhost/x", 403),
    ]:  # fmt: skip
        assert visitor.request("GET", "/", Host=host, Origin=None).status == status, host
    for origin in (None, "null", "http://elsewhere.test", "http://127.0.0.1:1"):
        assert visitor.request("POST", "/t", NEW, Origin=origin).status == 403
    assert visitor.request("GET", "/", Origin="http://elsewhere.test").status == 403
    assert not list(server.folder.iterdir())


def test_every_answer_has_a_strict_policy(server):
    ann = host_of(server.url)
    for path in ("/", ann.path, f"{ann.path}/invitation.svg", "/nothing"):
        headers = ann.request("GET", path).headers
        policy = headers["Content-Security-Policy"]
        assert policy.startswith("default-src 'none'") and "frame-ancestors 'none'" in policy
        assert "unsafe" not in policy and headers["X-Content-Type-Options"] == "nosniff"


def test_a_seat_and_the_host_are_secrets_of_one_table(server):
    ann, bob = table_of(server.url)
    (other, _), thief = table_of(server.url), Visitor(server.url, ann.path).listen()
    secrets = [*ann.cookies.values(), *bob.cookies.values(), *other.cookies.values()]
    assert len(set(secrets)) == 3 and min(map(len, secrets)) >= 32
    stored = "".join(path.read_text() for path in server.folder.iterdir())
    assert not [secret for secret in secrets if secret in stored + str(thief.heard + bob.heard)]
    stored_key = json.loads((server.folder / f"{ann.path[3:]}.json").read_text())["host_key"]
    for thief.cookies in ({}, other.cookies, {"trashgolf-seat": stored_key}):
        for what in (
            *(
                "move",
                "ready",
                "deal",
                "stop",
                "resign",
                "set-substitute-bot",
                "hint",
                "approve",
                "decline",
            ),
            *("take-back", "make-host", "lobby", "set-rules"),
        ):
            assert thief.ask(what, move="flip 1", name="Bob", bot="random").status == 403, what
    assert bob.ask("move", move="flip 1").refusal == (409, "it is not your turn")
    assert ann.ask("hint").refusal == (403, "hints are off at this table")
    cookie = Visitor(server.url).request("POST", "/t", NEW).headers["Set-Cookie"]
    assert all(part in cookie for part in ("HttpOnly", "SameSite=strict", "Path=/t/"))
    assert os.name == "nt" or server.folder.stat().st_mode & 0o077 == 0


@pytest.mark.parametrize("bot", ["py:bot.py:choose", "exec:true", "human"])
def test_a_browser_can_name_only_a_built_in_bot(bot, server):
    answers = [
        Visitor(server.url).request("POST", "/t", NEW | {"bot_count": 1, "bot": bot}),
        host_of(server.url).ask("add-bot", bot=bot),
        table_of(server.url)[0].ask("set-substitute-bot", name="Bob", bot=bot),
    ]
    assert all(a.status == 400 and "there is no bot" in a.refusal[1] for a in answers)


def test_bad_requests_name_their_fault(server):
    visitor = Visitor(server.url)
    for body, cause in [
        (b"[]", "one JSON object"), (b"\xff", "one JSON object"), (b"[" * 5000, "one JSON object"),
        ({}, "there is no game"), (NEW | {"game": "glof"}, "did you mean golf?"),
        (NEW | {"rules": ["rounds=0"]}, "from 1 to 1000"), (NEW | {"rules": [1]}, "expected text"),
        (NEW | {"rules": ["seed=1"]}, "no option"), (NEW | {"allows_hints": 1}, "true or false"),
        (NEW | {"bot_count": 10**12}, "2 to 12"), (NEW | {"bot_count": True}, "an integer"),
    ]:  # fmt: skip
        status, message = visitor.request("POST", "/t", body).refusal
        assert status == 400 and cause in message
    for path in ("/t/aaaaaaaaaa/stream", "/t/..%2Fx/stream", "/t/%00/stream"):
        assert visitor.request("GET", path).status == 404
    assert not list(server.folder.iterdir())


def test_a_body_that_is_too_large_or_too_slow(server, monkeypatch):
    visitor = Visitor(server.url)
    assert visitor.request("POST", "/t", **{"Content-Length": str(10**9)}).status == 413
    assert visitor.request("POST", "/t", iter([b" " * (limits.MAX_BODY_BYTES + 1)])).status == 413
    monkeypatch.setattr(limits, "BODY_TIMEOUT_SECONDS", 0.01)
    assert visitor.request("POST", "/t", **{"Content-Length": "9"}).status == 408


def test_past_the_limit_on_tables_only_an_idle_one_makes_room(server, monkeypatch):
    monkeypatch.setattr(limits, "MAX_TABLES", 2)
    handling_signals, idle = host_of(server.url), Visitor(server.url)
    idle.path = idle.request("POST", "/t", NEW).json["path"]
    assert "2 tables are in use" in Visitor(server.url).request("POST", "/t", NEW).refusal[1]
    monkeypatch.setattr(limits, "IDLE_SECONDS", 0)
    assert Visitor(server.url).request("POST", "/t", NEW).status == 200
    assert idle.listen().picture["own_seat"] == 0
    assert Visitor(server.url).request("POST", "/t", NEW).status == 503
    handling_signals.does("add-bot", bot="random")
    handling_signals.sees(lambda picture: len(picture["seats"]) == 2)


def test_onlookers_cannot_lock_anyone_out(server, monkeypatch):
    monkeypatch.setattr(limits, "MAX_ONLOOKERS_PER_TABLE", 2)
    ann, bob = table_of(server.url)
    bob.leave()
    *_open, last = (Visitor(server.url, ann.path).listen() for _ in range(3))
    assert last.picture["phase"] == "play" and last.line[1].read().strip() == b""
    assert bob.listen().picture["own_seat"] == 1
    monkeypatch.setattr(limits, "MAX_STREAMS", 2)
    assert bob.get("stream").refusal == (503, "2 pages are open on this server, which is the limit")


def test_the_limit_on_analyses(server, monkeypatch):
    monkeypatch.setattr(limits, "MAX_REVIEWS", 0)
    ann, _ = table_of(server.url)
    ann.does("resign")
    answer = ann.request("GET", f"{ann.path}/1/review", Accept="text/html")
    assert answer.status == 503 and answer.body.startswith(b"Sorry: 0 games are being analysed")


def test_the_limit_on_connections(serve, monkeypatch):
    monkeypatch.setattr(limits, "MAX_CONNECTIONS", 3)
    visitor = Visitor(serve().url)
    with ExitStack() as held:
        lines = (held.enter_context(closing(visitor.send("GET", "/"))) for _ in range(4))
        assert [line.getresponse().status for line in lines] == [200, 200, 200, 503]


@pytest.fixture
def network(monkeypatch):
    """What a machine with several interfaces would be asked to listen on, and its sites."""
    found = {
        "lo": "127.0.0.1", "docker0": "172.17.0.1", "eth1": "169.254.3.4",
        "wlan0": "192.168.1.20", "eth0": "10.0.0.7",
    }  # fmt: skip
    entries = {n: [SimpleNamespace(family=socket.AF_INET, address=a)] for n, a in found.items()}
    monkeypatch.setattr(psutil, "net_if_addrs", lambda: entries)
    states = {name: SimpleNamespace(isup=name != "eth0") for name in found}
    monkeypatch.setattr(psutil, "net_if_stats", lambda: states)
    monkeypatch.setattr(socket, "gethostname", lambda: "Attic")
    asked = []

    def create_server(address, family):
        asked.append(address[0])
        return SimpleNamespace(setsockopt=lambda *_: None, getsockname=lambda: address)

    with monkeypatch.context() as patch:
        patch.setattr(socket, "create_server", create_server)
        patch.setattr(socket, "socket", None)  # so nothing can be contacted, or looked up
        patch.setattr(socket, "getaddrinfo", None)
        ways = [(False, None), (True, None), (False, "10.0.0.7")]
        sites = [addresses.listen(lan, host, 80)[1] for lan, host in ways]
    return asked, sites


@pytest.mark.parametrize(
    "name", ["bridge100", "VMware Network Adapter VMnet8", "VirtualBox", "Ethernet 2"]
)
def test_a_virtual_machines_adapter_comes_after_the_home_network(name, monkeypatch):
    def entry(address, family=socket.AF_INET):
        return SimpleNamespace(family=family, address=address)

    mac = [entry("0A-00-27-00-00-0B", psutil.AF_LINK)] * (name == "Ethernet 2")
    entries = {name: [entry("192.168.56.1"), *mac], "Wi-Fi": [entry("192.168.1.20")]}
    monkeypatch.setattr(psutil, "net_if_addrs", lambda: entries)
    monkeypatch.setattr(
        psutil, "net_if_stats", lambda: dict.fromkeys(entries, SimpleNamespace(isup=True))
    )
    assert addresses._network_addresses(socket.AF_INET) == ["192.168.1.20", "192.168.56.1"]


def test_it_finds_its_addresses_from_the_interfaces(network):
    asked, (alone, lan, one) = network
    assert asked == ["127.0.0.1", "0.0.0.0", "10.0.0.7"]
    assert (alone.urls, one.urls) == (("http://127.0.0.1:80/",), ("http://10.0.0.7:80/",))
    in_order = [url[7:-4] for url in lan.urls]
    assert in_order == [
        "192.168.1.20",
        "169.254.3.4",
        "172.17.0.1",
        "127.0.0.1",
    ]
    assert "attic.local" in lan.host_names - alone.host_names


def test_a_host_on_loopback_hands_out_the_networks_address(network, serve, monkeypatch):
    assert host_of(serve().url).picture["setup"]["invitation"]["is_local"]
    listener, lan = socket.create_server(("127.0.0.1", 0)), network[1][1]
    monkeypatch.setattr(addresses, "listen", lambda *_: (listener, lan))
    serve()
    ann = host_of(f"http://127.0.0.1:{listener.getsockname()[1]}/")
    link = f"http://192.168.1.20:80{ann.path}"
    assert ann.picture["setup"]["invitation"] == {"url": link, "is_local": False}
    code = pytest.importorskip("segno").make_qr(link).svg_inline(light="#fff", omitsize=True)
    assert code.partition("<path")[2].encode() in ann.get("invitation.svg").body


def test_what_the_command_says_of_its_addresses(network, serve, cli, monkeypatch):
    def told(words, site):
        listener = socket.create_server(("127.0.0.1", 0))
        monkeypatch.setattr(addresses, "listen", lambda *_: (listener, site))
        return cli(f"serve {words}")

    monkeypatch.setattr(tg.Server, "wait", lambda _: None)
    alone, lan, _ = network[1]
    assert "add --lan" in told("", alone).err and "on no network" in told("--lan", alone).err
    shared = told("--lan", lan)
    assert lan.urls[0] in shared.out and f"try {lan.urls[1]} or {lan.urls[2]}\n" in shared.err
    assert told("--lan --json", lan).json == {"url": lan.urls[0], "urls": list(lan.urls)}


def test_calls_that_make_no_sense(server, cli, monkeypatch):
    taken = server.url.split(":")[2][:-1]
    for words, cause in [
        ("--port 70000", "0 to 65535"), ("--pace -1", "0 to 10"), ("--host ''", "an address"),
        ("--lan --host 127.0.0.1", "not both"), (f"--port {taken}", "in use"),
    ]:  # fmt: skip
        result = cli(f"serve {words}")
        assert result.status == 2 and cause in result.err
    monkeypatch.setattr(server_module, "find_spec", lambda _: None)
    with pytest.raises(tg.MissingExtra, match=r"\.\[web\]"):
        tg.Server()
