"""The live page and the saved one, in Chromium."""

import io
import re
import warnings

import esper
import matplotlib.pyplot as plt
import numpy as np
import pytest
from playwright.sync_api import expect

import ssaudio
from ssaudio import Strip, ecs
from ssaudio.wav import write_wav
from tests.ecs.game import RATE, level, tone
from tests.inspector.reading import BANK, eventually

MINUS = "\N{MINUS SIGN}"
MARKUP = '</script><img src=x onerror="document.title=1"><!--$style ${nonce} é\N{FIRE}'


def column(page, number):
    return page.locator(f"#voices td:nth-child({number})")


def until(page, holds):
    """Waits for a command to land, and lets the browser's driver run meanwhile."""
    eventually(lambda: page.wait_for_timeout(1) or holds())


def pixels(page, selector, colour):
    """The x and y of each pixel of an element that has a colour."""
    image = plt.imread(io.BytesIO(page.locator(selector).screenshot()))[:, :, :3] * 255
    return np.argwhere(np.abs(image - list(bytes.fromhex(colour))).max(axis=2) < 12)[:, ::-1]


@pytest.fixture
def scene(game, player):
    game.engine.sounds.update(pump=tone(500), alarm=tone(700), theme=tone(900))
    game.pump = esper.create_entity(ecs.Position(20), ecs.Emitter("pump"))
    game.audio.play("alarm", loop=True, bus="ui")
    game.audio.play("theme", loop=True, bus="music", gain=0.5)
    game.run(1)
    return game


def test_voices_are_listed_sorted_filtered_and_explained(scene, page):
    page.goto(scene.inspector.url)
    expect(column(page, 1)).to_have_text(["alarm", "theme", "pump"])
    expect(column(page, 2)).to_have_text(["", "", str(scene.pump)])
    expect(column(page, 3)).to_have_text(["ui", "music", "air"])
    expect(column(page, 4)).to_have_text([f"{MINUS}{db} dB" for db in (12, 18, 32)])
    page.get_by_role("button", name="Sound").click()
    expect(column(page, 1)).to_have_text(["alarm", "pump", "theme"])
    page.get_by_role("button", name="Sound").click()
    expect(column(page, 1)).to_have_text(["theme", "pump", "alarm"])
    page.get_by_label("Filter the voices").fill("AIR pu")
    expect(column(page, 1)).to_have_text(["pump"])
    column(page, 1).click()
    expect(page.locator("#explain p")).to_have_text(scene.audio.explain(scene.pump))

    esper.component_for_entity(scene.pump, ecs.Position).x = 500
    scene.run(0.3)
    expect(page.locator("#explain p")).to_contain_text("silent: it is out of range")


def test_meters_show_the_levels_and_what_is_taken_away(scene, page):
    page.goto(scene.inspector.url)
    ui, music = (
        page.locator("#buses li").filter(has_text=re.compile(f"^{n}")) for n in ("ui", "music")
    )
    expect(ui.locator(".number")).to_have_text(f"{MINUS}12")
    scene.engine.buses.duck(ssaudio.Duck("ui", "music", 9))
    scene.run(1.5)
    expect(music.locator("small")).to_have_text(f"duck {MINUS}9")
    expect(music.locator(".number")).to_have_text(f"{MINUS}27")
    expect(page.locator("#figures")).to_contain_text(re.compile(f"Momentary{MINUS}12\\.\\d LUFS"))


@pytest.mark.parametrize(
    "leave", [lambda page: page.close(), lambda page: page.goto("about:blank")]
)
def test_solo_and_mute_are_heard_and_end_when_the_page_closes(scene, page, leave):
    def heard():
        samples = scene.hear()
        return [hz for hz in (500, 700, 900) if level(samples, hz) > 1e-3]

    buses = scene.engine.buses
    page.goto(scene.inspector.url)
    page.get_by_label("Mute music").click()
    expect(page.get_by_label("Mute music")).to_have_attribute("aria-pressed", "true")
    assert heard() == [500, 700]
    page.get_by_label("Solo game").click()
    until(page, lambda: buses["game"].solo)
    assert heard() == [500]
    leave(page)
    eventually(lambda: not buses["game"].solo and not buses["music"].muted)
    assert heard() == [500, 700, 900]


def test_the_newest_of_many_tabs_steer_and_the_oldest_say_why_they_do_not(scene, browser):
    with browser.new_context() as window:  # whose tabs share six connections
        tabs = [window.new_page() for _ in range(7)]
        for tab in tabs:
            tab.goto(scene.inspector.url)
            expect(tab.locator("#state")).to_have_text("Live")
        for tab in tabs[:2]:
            expect(tab.locator("#state")).to_have_text("Too many pages: reload")
        tabs[0].reload()
        for tab, bus in ((tabs[0], "ui"), (tabs[6], "music")):
            tab.get_by_label(f"Mute {bus}").click()
            until(tab, lambda bus=bus: scene.engine.buses[bus].muted)


def test_sliders_win_over_the_game_and_its_entities_until_they_are_given_back(game, page, tmp_path):
    for name, hz in (("low", 500), ("high", 700), ("higher", 900)):
        write_wav(tmp_path / f"{name}.wav", tone(hz).samples, RATE)
    (tmp_path / "bank.toml").write_text(BANK)
    engine = game.engine
    engine.load_bank(tmp_path / "bank.toml")
    esper.create_entity(ecs.Emitter("motor", bus="ui"), ecs.Parameters(throttle=0))
    esper.create_entity(ecs.Emitter("floor", bus="game"))

    def gains():
        game.run(0.4, lambda: engine.set_parameter("throttle", 0.2))
        samples = game.run(0.2)
        return [level(samples, hz, 0) for hz in (500, 700, 900)]

    assert gains() == pytest.approx([0.1, 1, 0], abs=0.002)
    page.goto(game.inspector.url)
    page.get_by_role("slider", name="throttle").press("End")
    page.get_by_role("combobox", name="surface").select_option("grass")
    page.get_by_role("slider", name="hushed snapshot").press("End")
    expect(page.locator("#tunables .tried")).to_have_count(3)
    assert gains() == pytest.approx([1, 0, 0.1], abs=0.002)
    assert engine.get_parameter("throttle") == 0.2
    late = game.audio.play("motor", parameters={"throttle": 0})
    assert late.status.bus_send == pytest.approx(1)
    late.stop()

    page.get_by_label("Give throttle back to the game").click()
    expect(page.locator("#tunables .tried")).to_have_count(2)
    assert gains() == pytest.approx([0.1, 0, 0.1], abs=0.002)
    page.close()
    eventually(lambda: not engine.banks.tunables()[-1].value)
    assert gains() == pytest.approx([0.1, 1, 0], abs=0.002)


def test_a_slider_stays_with_its_parameter_when_a_reload_adds_another(game, page, tmp_path):
    def load(*names):
        (tmp_path / "bank.toml").write_text(
            "".join(f"snapshots.{n}.buses.ui.gain_db = -9\n" for n in names)
        )
        game.engine.load_bank(tmp_path / "bank.toml")
        game.run(0.2)

    load("muffled")
    page.goto(game.inspector.url)
    page.get_by_role("slider", name="muffled").focus()
    load("alarm", "muffled")
    expect(page.get_by_role("slider", name="alarm")).to_be_visible()
    expect(page.get_by_role("slider", name="muffled")).to_be_focused()


def test_the_timeline_pauses_and_scrubs_by_keyboard_alone(scene, page):
    scene.engine.sounds["bang"] = tone(300, 0.5)
    scene.audio.play("bang", gain=2)
    scene.run(2)
    page.goto(scene.inspector.url)
    timeline = page.get_by_role("slider", name="Timeline")
    expect(timeline).to_have_attribute("aria-valuetext", "3.0 s")
    page.keyboard.press("Space")
    expect(page.locator("#state")).to_have_text("Paused")
    expect(page.get_by_label("Mute music")).to_be_disabled()
    scene.run(1)
    page.keyboard.press("Shift+Tab")
    expect(timeline).to_be_focused()
    for key in ("Shift+ArrowLeft", *["ArrowLeft"] * 7):
        page.keyboard.press(key)
    expect(timeline).to_have_attribute("aria-valuetext", re.compile(r"1\.[2-4] s"))
    expect(column(page, 1)).to_have_text(["bang", "alarm", "theme", "pump"])

    for key in ("/", "Tab", "ArrowDown", "ArrowDown"):
        page.keyboard.press(key)
    expect(page.locator("#explain b")).to_have_text("alarm")
    page.keyboard.press("Space")
    expect(timeline).to_have_attribute("aria-valuetext", "4.0 s")
    expect(page.locator("#state")).to_have_text("Live")
    page.locator("#events button").filter(has_text="bang").press("Enter")
    expect(page.locator("#explain b")).to_have_text("bang")

    scene.engine.close()
    page.get_by_role("button", name="Resume").click()
    expect(page.locator("#state")).to_have_text("The game has gone")
    expect(column(page, 1)).to_have_count(3)


def test_the_map_puts_each_thing_where_it_is(game, page):
    here, there = (esper.create_entity(ecs.Compartment()) for _ in range(2))
    esper.create_entity(ecs.Position(0, 20), ecs.Inside(here), ecs.Listener())
    esper.create_entity(ecs.Position(0, 0), ecs.Door(here, there, open=0))
    esper.create_entity(ecs.Position(30, 0), ecs.Inside(there), ecs.Emitter(tone(500)))
    esper.create_entity(ecs.Position(30, 20), ecs.WarpPuddle(4))
    game.run(0.5)
    page.goto(game.inspector.url)
    column(page, 1).click()
    expect(page.locator("#explain p")).to_contain_text("its way is 50 m long")
    height = page.locator("#map").bounding_box()["height"]
    listener, door, puddle, way = (
        (found := pixels(page, "#map", colour))[found[:, 1] < height - 20]  # above the key
        for colour in ("e3e7f2", "f5b04d", "6cb6ff", "a78bfa")
    )
    origin = door.mean(axis=0)
    metre = np.ptp(puddle[:, 0]) / 8
    assert (listener.mean(axis=0) - origin) / metre == pytest.approx([0, 20], abs=1)
    assert ((puddle.min(axis=0) + puddle.max(axis=0)) / 2 - origin) / metre == pytest.approx(
        [30, 20], abs=1
    )
    for x, y, is_on_it in ((15, 0, True), (0, 10, True), (15, 10, False)):
        assert (np.abs((way - origin) / metre - (x, y)).max(axis=1).min() < 0.5) == is_on_it


@pytest.mark.parametrize("how", ["live", "saved", "downloaded"])
def test_names_stay_text_and_nothing_else_is_fetched(game, page, tmp_path, how):
    (tmp_path / "bank.toml").write_text(f"[snapshots.'{MARKUP}'.buses.game]\ngain_db = -3", "utf-8")
    game.engine.load_bank(tmp_path / "bank.toml")
    game.engine.buses.add("<b>bus</b>", Strip())
    game.engine.sounds[MARKUP] = tone(500)
    game.audio.play(MARKUP, bus="<b>bus</b>", loop=True)
    with warnings.catch_warnings(action="ignore"):
        warnings.warn(MARKUP, ssaudio.AudioWarning, stacklevel=1)
    game.run(1)
    address, file = game.inspector.url, tmp_path / "a bug é.html"
    if how == "saved":
        game.inspector.save(file)
    elif how == "downloaded":
        page.goto(address)
        expect(page.locator("#figures dd").first).to_have_text("1.0 s")
        page.keyboard.press("Space")
        game.engine.render(70 * RATE)  # so that only the page still has that minute
        game.engine.close()
        with page.expect_download() as download:
            page.get_by_text("Save this minute").click()
        download.value.save_as(file)
    if how != "live":
        assert address.split("/")[3] not in file.read_text("utf-8")  # the token
        page.goto("about:blank")
        game.engine.close()
        page.context.set_offline(True)
        address = file.as_uri()

    fetched = []
    page.on("request", lambda request: fetched.append(request.url))
    page.goto(address)
    expect(page.locator("#state")).to_have_text("Live" if how == "live" else "Saved")
    expect(column(page, 1)).to_have_text([MARKUP])
    expect(column(page, 3)).to_have_text(["<b>bus</b>"])
    expect(page.locator("#explain")).to_contain_text(f"{MARKUP}heard through <b>bus</b> at 0 dB")
    expect(page.locator("#events .name")).to_contain_text([MARKUP] * 2)
    expect(page.locator("#tunables .name").last).to_contain_text(MARKUP)
    assert (page.title(), page.locator("img, li b, td b").count()) == ("ssaudio inspector", 0)
    assert {url for url in fetched if not url.startswith("data:")} <= {address, address + "frames"}

    page.get_by_role("slider", name="Timeline").click(position={"x": 92, "y": 40})
    expect(page.locator("#figures dd").first).to_have_text("0.0 s")
