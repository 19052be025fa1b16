"""Ways to read an inspector with no browser."""

import gzip
import http.client
import json
import re
import time
from base64 import b64decode
from urllib.parse import urlsplit

import numpy as np

BANK = """
[parameters]
surface = "metal"

[sounds.motor]
files = "low.wav"
loop = true
curves = [{ parameter = "throttle", target = "gain", points = [[0, 0.1], [2, 1]] }]

[sounds.floor]
loop = true
switch = "surface"
cases = { metal.files = "high.wav", grass.files = "higher.wav" }

[snapshots.hushed.buses.game]
gain_db = -20
"""


def saved_frames(inspector, folder):
    inspector.save(folder / "saved.html")
    return frames_of(folder / "saved.html")


def frames_of(path):
    """Every frame of a saved page. The first has only notes."""
    text = path.read_text(encoding="utf-8")
    packed = re.search(r'id="recording" type="text/plain">([^<]*)<', text)[1]
    return [json.loads(line) for line in gzip.decompress(b64decode(packed)).splitlines()]


def ids_in(frame):
    return np.frombuffer(b64decode(frame["ids"])).astype(int).tolist()


def events_in(frames):
    return [event for frame in frames[1:] for event in frame["events"]]


def ask(url, method="GET", body=None, **headers):
    parts = urlsplit(url)
    connection = http.client.HTTPConnection(parts.netloc, timeout=20)
    connection.request(method, parts.path, body, headers)
    return connection.getresponse()


def status_of(*args, **headers):
    with ask(*args, **headers) as response:
        return response.status


class Reader:
    """Follows the frames as a page does, but reads only when it is told to."""

    def __init__(self, url):
        self.url, self.response = url, ask(url + "frames")
        self.number = self.next()

    def next(self):
        line = next(line for line in self.response if line.startswith(b"data:"))
        return json.loads(line[5:])

    def send(self, *command):
        return status_of(self.url + "command", "POST", json.dumps([self.number, *command]))

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.response.close()


def eventually(holds):
    """Waits for what another thread is to do."""
    deadline = time.monotonic() + 20
    while not holds():
        assert time.monotonic() < deadline
        time.sleep(0.01)
