import pytest
from playwright.sync_api import expect

from tests.chromium.web_audio_graph import chromium
from tests.ecs.conftest import _own_world_and_settings, player  # noqa: F401
from tests.ecs.game import Game
from tests.programs import require

expect.set_options(timeout=20_000)  # only a failure waits this long


@pytest.fixture
def game():
    game = Game(max_voices=16)
    game.inspector = game.audio.inspect()
    yield game
    game.engine.close()


@pytest.fixture(scope="module")
def browser():
    require("chromium")
    with chromium() as page:
        yield page.context.browser


@pytest.fixture
def page(browser):
    """Fails its test on any error of a script, or any breach of the page's own policy."""
    page, errors = browser.new_page(viewport={"width": 1366, "height": 720}), []
    page.on("pageerror", errors.append)
    page.on("console", lambda said: "Security Policy" in said.text and errors.append(said.text))
    yield page
    page.close()
    assert errors == []
