"""Who may reach the inspector, and what a page can and cannot do to the game."""

import gc
import json
import socket
import threading
import weakref
from contextlib import ExitStack
from urllib.parse import urlsplit

import pytest

from ssaudio import AudioWarning, Engine
from ssaudio.inspector.server import MOST_CONNECTIONS
from tests.ecs.game import tone
from tests.inspector.reading import Reader, eventually, status_of

RESOURCES = [("", "GET"), ("frames", "GET"), ("command", "POST")]


def test_it_listens_on_loopback_behind_a_token(game):
    url = urlsplit(game.inspector.url)
    assert game.inspector._server.socket.getsockname() == ("127.0.0.1", url.port)
    assert len(url.path.strip("/")) >= 22
    assert status_of(url.geturl()) == status_of(url.geturl(), Host=f"localhost:{url.port}") == 200
    assert status_of(url.geturl() + "../../page.py") == 404
    game.inspector.close()
    assert game.inspector._server.socket.fileno() == -1


@pytest.mark.parametrize(("resource", "method"), RESOURCES)
def test_another_token_host_or_origin_is_refused(game, resource, method):
    url, parts = game.inspector.url, urlsplit(game.inspector.url)
    with Reader(game.inspector.url) as reader:
        body = json.dumps([reader.number, "muted", "game", True]) if method == "POST" else None
        for wrong in (f"http://{parts.netloc}/", url[:-2] + "/", url[:-1] + "x/"):
            assert status_of(wrong + resource, method, body) == 403
        for headers in (
            {"Host": f"game.example:{parts.port}"},
            {"Host": "127.0.0.1"},
            {"Origin": "http://game.example"},
            {"Origin": "http://127.0.0.1:1"},
            {"Origin": "null"},
        ):
            assert status_of(url + resource, method, body, **headers) == 403
        assert not game.engine.buses["game"].muted
        assert status_of(url + resource, method, body, Origin=f"http://{parts.netloc}") == 200


def test_nonsense_is_refused_and_changes_nothing(game, capfd):
    with Reader(game.inspector.url) as reader:
        for command in (
            *(("muted", "nowhere", True), ("stop", "game", True), ("setting", "muted", 1)),
            *(("setting", "warp", value) for value in (2, "1", [], float("nan"))),
            *(("parameter", "speed", 1), ("select", "x", None), ("solo", [], True), ("solo",)),
            ("select", float("inf"), None),
        ):
            assert reader.send(*command) == 400, command
        for body in ("", "{", "7", "[" * 4000, "x" * 5000, b"\xff", '[99, "solo", "ui", true]'):
            assert status_of(reader.url + "command", "POST", body) == 400
        assert not any(bus.silenced for bus in game.engine.buses.values())
        assert (game.engine.warp, game.engine.muted) == (0, False)
    assert capfd.readouterr().err == ""


def test_what_a_page_tries_ends_with_that_page_and_what_the_game_sets_stays(game):
    engine = game.engine
    engine.buses["music"].muted, engine.depth = True, 0.25
    with Reader(game.inspector.url) as staying:
        staying.send("solo", "ui", True)
        with Reader(game.inspector.url) as leaving:
            leaving.send("muted", "music", False)
            for value in (0.5, 0.75):
                leaving.send("setting", "depth", value)
            leaving.send("setting", "warp", 1)
            assert (engine.buses["music"].muted, engine.depth, engine.warp) == (False, 0.75, 1)
            leaving.send("setting", "pressure", 0)
            engine.warp, engine.pressure = 0.5, 0
        eventually(lambda: engine.buses["music"].muted)
        assert (engine.depth, engine.warp, engine.pressure) == (0.25, 0.5, 0)
        assert engine.buses["ui"].solo
        game.inspector.close()
        assert not engine.buses["ui"].solo


def test_a_page_that_reads_nothing_holds_up_neither_the_game_nor_another_page(game):
    for _ in range(1000):
        game.engine.play(tone(500), loop=True)
    with Reader(game.inspector.url):
        game.engine.render(50 * 48000)  # 13 MB of frames, far more than a socket holds
        with Reader(game.inspector.url) as reader:
            while reader.next().get("time", 0) < 49.9:
                pass
            assert reader.send("muted", "game", True) == 200
    assert game.engine.time == pytest.approx(50)


def test_connections_are_bounded_and_are_given_back(game):
    url = urlsplit(game.inspector.url)
    with ExitStack() as idle:
        for _ in range(MOST_CONNECTIONS):
            idle.enter_context(socket.create_connection((url.hostname, url.port)))
        with socket.create_connection((url.hostname, url.port)) as extra:
            assert extra.recv(1) == b""
    eventually(lambda: not game.inspector._server._connections)
    assert status_of(url.geturl()) == 200


def test_a_dropped_engine_is_freed_and_takes_its_inspector_with_it():
    threads, observers = set(threading.enumerate()), list(AudioWarning.observers)
    engine = Engine()
    url, alive = engine.inspect().url, weakref.ref(engine)
    engine.play(tone(500), loop=True)
    with Reader(url) as reader:
        gc.collect()
        assert reader.send("setting", "warp", 1) == 200
        del engine
        eventually(lambda: (gc.collect(), alive())[1] is None)
        eventually(lambda: set(threading.enumerate()) <= threads)
    assert AudioWarning.observers == observers
    with pytest.raises(ConnectionRefusedError):
        status_of(url)
