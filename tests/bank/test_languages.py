import pytest
from pytest import approx  # noqa: PT013

from ssaudio import AudioWarning, BankError
from ssaudio.bank import check

BANK = """
[parameters]
language = "en"
[sounds.hello]
files = "vo/{language}/hello.wav"
markers.en = [{ time = 0, text = "Hello" }]
markers.pt-BR = [{ time = 0, text = "Olá" }]
[sounds.bye]
files = "bye_{language}.wav"
"""


@pytest.fixture(autouse=True)
def _lines(studio):
    studio.tone("vo/en/hello.wav", 300)
    studio.tone("vo/pt-BR/hello.wav", 500)
    studio.tone("vo/notes/other.wav", 500)
    studio.tone("bye_en.wav", 700)
    studio.tone("bye_again_en.wav", 500)


@pytest.mark.parametrize(
    ("language", "gains", "text"),
    [(None, [1, 0], "Hello"), ("pt-BR", [0, 1], "Olá"), ("PT_br", [0, 1], "Olá")],
)
def test_the_parameter_picks_the_file_and_its_subtitle(studio, engine, language, gains, text):
    studio.load(BANK)
    engine.set_parameter("language", language)
    said = []
    engine.play("hello", on_marker=lambda voice, marker: said.append(marker.text))
    assert studio.gains(300, 500) == approx(gains, abs=0.01)
    engine.update()
    assert said == [text]


def test_a_missing_line_is_said_in_the_default_language(studio, engine):
    studio.tone("bye_de.wav", 1100)
    studio.load(BANK)
    engine.set_parameter("language", "pt-BR")
    with pytest.warns(AudioWarning, match="sounds.bye has no case for language = 'pt-BR'"):
        engine.play("bye")
    assert studio.gains(700, 1100) == approx([1, 0], abs=0.01)


def test_check_finds_what_a_language_lacks(studio):
    path = studio.write(BANK)
    assert check(path) == [f'{path}: sounds.bye.files: "pt-BR" lacks "bye_pt-BR.wav"']
    studio.tone("bye_pt_br.wav", 1100)
    assert check(path) == []
    studio.write('languages = ["en", "pt-BR", "fr"]' + BANK)
    assert [mistake.partition(": ")[2] for mistake in check(path)] == [
        'sounds.hello.files: "fr" lacks "vo/fr/hello.wav"',
        'sounds.hello.markers: "fr" has no markers',
        'sounds.bye.files: "fr" lacks "bye_fr.wav"',
    ]


def test_a_line_in_no_language_is_refused(studio):
    with pytest.raises(BankError, match=r'no language has "vo/\{language\}/helo.wav"'):
        studio.load(BANK.replace("hello.wav", "helo.wav"))


@pytest.mark.parametrize(("language", "folder"), [(None, "en"), ("pt-BR", "pt-BR")])
def test_only_the_present_language_is_preloaded(studio, engine, language, folder):
    engine.set_parameter("language", language)
    bank = studio.load(BANK, preload=True)
    decoded = {take for take, asset in bank.assets.items() if asset.decoded}
    assert decoded == {str(studio.folder / p) for p in (f"vo/{folder}/hello.wav", "bye_en.wav")}
