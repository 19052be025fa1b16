"""Joins the files in static/ into one page, which loads nothing else."""

import gzip
import json
import secrets
from base64 import b64encode
from functools import cache
from importlib.resources import files
from string import Template

from ssaudio.inspector.recording import Recording


def live_page() -> bytes:
    """Returns the page that follows a running game."""
    return _page("")


def saved_page(recording: Recording) -> bytes:
    """Returns the page with a recording inside it. As that is packed, no name can become markup."""
    _, frames = recording.whole()
    return _page(b64encode(gzip.compress(b"\n".join(frames), compresslevel=3)).decode())


def _page(recording: str) -> bytes:
    static = _static_files()
    nonce = secrets.token_urlsafe()
    modules = {
        name: f"data:text/javascript;base64,{b64encode(text.encode()).decode()}"
        for name, text in static.items()
        if name.endswith(".js")
    }
    imports = json.dumps({"imports": modules})
    return (
        Template(static["index.html"])
        .substitute(
            nonce=nonce,
            connect="'none'" if recording else "'self'",
            style=f'<style nonce="{nonce}">{static["layout.css"]}{static["panels.css"]}</style>',
            modules=f'<script type="importmap" nonce="{nonce}">{imports}</script>',
            recording=recording,
        )
        .encode()
    )


@cache
def _static_files() -> dict[str, str]:
    folder = files("ssaudio.inspector") / "static"
    return {
        file.name: file.read_text("utf-8")
        for file in folder.iterdir()
        if file.name.endswith((".html", ".css", ".js"))
    }
