"""The world library from C#, from a program of the first release, and from many threads."""

import esper
import numpy as np
import pytest

import ssaudio
from ssaudio import ecs
from tests.hosts.building import (
    BINDINGS,
    HERE,
    ROOT,
    assert_identical,
    read_floats,
    run_c,
    run_csharp,
    ticks,
)


@pytest.mark.usefixtures("lua", "scene")
def test_csharp_passes_every_shape_of_argument_and_hears_what_python_does(world_library, tmp_path):
    bank = '[sounds.line]\nfiles = "hüm.wav"\nmarkers = [{ time = 0.1, text = "Sö." }]'
    (tmp_path / "bank.toml").write_text(bank, encoding="utf-8")
    sources = [HERE / "World.cs", *BINDINGS.glob("csharp/Ssaudio*.cs")]
    assert run_csharp(sources, tmp_path, world_library.parent).splitlines() == [
        "48 48 64",
        "SSA_FIELD_TEXT glaß True False",
        "SSA_EVENT_MARKER True Sö.",
        "heard",
        "the Emitter of entity 2",
        "there is no entity 99",
    ]
    with ssaudio.Engine(mix=ssaudio.Mix.flat(), seed=3) as engine:
        audio = ecs.install(engine)
        engine.load_bank("bank.toml")
        esper.create_entity(ecs.Position(), ecs.Listener(forward=(1, -1, 0)))
        esper.create_entity(ecs.Position(3), ecs.Emitter("clang.wav"))
        audio.occlusion = lambda *_: 0.75
        audio.play("line", rate=(0.9, 1.1))
        assert_identical(read_floats("heard.raw"), np.concatenate(ticks(audio, 30)))


def test_a_program_built_with_the_released_header_hears_the_same(world_library, tmp_path):
    heard = []
    for header in ([], [f"-I{ROOT / 'tests/released/v1'}"]):  # before the installed one
        printed = run_c(BINDINGS / "c" / "fuel_pipes.c", tmp_path, world_library, *header)
        heard.append((printed, (tmp_path / "fuel_pipes.wav").read_bytes()))
    assert heard[0] == heard[1]
    assert "heard" in heard[0][0]


def test_a_head_in_the_hosts_mix_reaches_the_engine(lua):
    [refusal] = lua("""
        local config, mix, head = ssa.ssa_default_config(), ffi.new("ssa_mix"), ffi.new("ssa_head")
        ssa.ssa_flat_mix(mix)
        config.mix, mix.head = mix, head
        report(ssa.ssa_world_create(2, config, nil, ffi.new("ssa_world *[1]")))
    """)
    assert refusal.startswith("-")
    assert "head" in refusal


def test_threads_take_turns_and_a_batch_keeps_the_others_out(world_library, tmp_path):
    assert run_c(HERE / "turns.c", tmp_path, world_library, "-pthread") == "3000 1000 -1 0\n"
