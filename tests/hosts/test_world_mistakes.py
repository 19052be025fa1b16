"""Every mistake of a host's is an error that names its cause, and changes nothing."""

import random
import re
from dataclasses import fields, is_dataclass

from ssaudio import ecs
from ssaudio.hosts.components import ENTITY_FIELDS
from tests.hosts.building import BINDINGS

HEADER = (BINDINGS / "world" / "ssaudio_world.h").read_text()
WITH_AN_ENTITY = [
    'play(world, "clang.wav", gone, nil, nil)',
    'play(world, "clang.wav", gone, fields { position = { 1, 2 } }, nil)',
    "delete(world, gone)",
    'set(world, gone, "Part", nil)',
    'remove(world, gone, "Part")',
    'has(world, gone, "Part", ffi.new("bool[1]"))',
    'get(world, gone, "Part", "radius", ffi.new("ssa_field"))',
    'get(world, gone, "Touches", "hierarchy.grab", ffi.new("ssa_field"))',
    'move(world, two(e, gone), ffi.new("ssa_vec3[2]"), 2)',
    'move_points(world, two(e, gone), ffi.new("ssa_point[2]"), 2)',
    "collide(world, e, gone, nil)",
    "collide(world, gone, e, nil)",
    "split(world, gone, two(e, e), 1, 0)",
    "split(world, e, two(other, gone), 2, 0)",
    "split(world, e, two(other, other), 1, gone)",
    'voice_of(world, gone, ffi.new("ssa_voice[1]"))',
    'explain(world, gone, ffi.new("const char *[1]"))',
    *(
        f'set(world, e, "{component}", fields {{ {field} = gone }})'
        for component, names in ENTITY_FIELDS.items()
        for field in names
    ),
]


def test_an_unknown_entity_is_an_error_in_every_call_and_field(lua):
    taking = re.findall(r"ssa_world_(\w+)\([^;)]*ssa_entity[^;)]*\);", HEADER)
    assert {call.partition("(")[0] for call in WITH_AN_ENTITY} == set(taking) - {"spawn"}
    calls = "\n".join(f"report(ssa.ssa_world_{call})" for call in WITH_AN_ENTITY)
    *lines, place = lua(f"""
        local world = create()
        local function two(a, b) return ffi.new("ssa_entity[2]", a, b) end
        local e = spawn(world, {{ Part = {{}}, Position = {{ x = 7 }} }})
        local other, deleted = spawn(world, {{}}), spawn(world, {{ Position = {{}} }})
        check(ssa.ssa_world_move(world, two(deleted, e), ffi.new("ssa_vec3[2]"), 1))
        check(ssa.ssa_world_delete(world, deleted))
        for _, gone in ipairs({{ deleted, 99, -1 }}) do
            {calls}
        end
        print(get(world, e, "Position", "x").x)
    """)
    assert lines == [f"-1\tthere is no entity {n}" for n in (3, 99, -1) for _ in WITH_AN_ENTITY]
    assert place == "7"


def test_every_whole_number_of_a_component_is_a_count_or_a_checked_entity():
    whole = {
        (name, field.name)
        for name in ecs.__all__
        if is_dataclass(kind := getattr(ecs, name))
        for field in fields(kind)
        if field.type in (int, int | None)
    }
    counts = {("Emitter", "priority"), ("Emitter", "times"), ("Resynthesizer", "level")}
    assert whole - counts == {(name, f) for name, names in ENTITY_FIELDS.items() for f in names}


def test_zero_and_none_are_no_entity_and_touches_reach_through_joints(face):
    assert face("""
        local part, far = world:spawn({ Part = {} }), world:spawn({ Part = {} })
        world:spawn({ Joint = { a = part, b = far } })
        local player = world:spawn({ Listener = {}, Hands = { left = part, right = 0 } })
        wait(1)
        print(world:entity(player:get("Hands", "left")) == part, player:get("Hands", "right"))
        print(far:get("Touches", "grab"), far:get("Touches", "hierarchy.grab"))
        player:set("Hands", { left = ssaudio.none })
        print(player:get("Hands", "left"))
    """) == ["true\tnil", "0\t1", "nil"]


MISTAKES = {
    "world:spawn({ Emiter = {} })": "unknown component 'Emiter'",
    "world:spawn({ Joint = { a = e, b = 0 } })": "there is no entity 0",
    "world:spawn({ Part = true })": "fields are a table, not true",
    "world:spawn({ Position = { 1, 2 } })": "a field's name is a string, not 1",
    'world:play("missing")': "no such name",
    "world:play(nil)": "ssa_world_play was given a null pointer",
    'world:play("clang.wav", e)': "fields are a table, not entity 1",
    'world:play("clang.wav", { on_end = print })': "on_end cannot be a function",
    'world:play("clang.wav", { gain = { 1 } })': "gain must hold two or three numbers",
    'world:play("clang.wav", { after = "a" })': "after must be a voice",
    'world:play("clang.wav", { parameters = 1 })': "'parameters.NAME'",
    'world:play("clang.wav", { cone = { angle = 1 } })': "angle",
    'world.music:play("music.wav", { sync = "bra" })': "unknown sync 'bra'",
    "world.music.beat = 1": "music.beat can only be read",
    "world.volumes:set({ master = 1, musik = 1 })": "unknown volumes field 'musik'",
    "world.volumes:set({ master = 1, music = 0 / 0 })": "volumes.music must be a finite number",
    'world.warp.seconds = "slow"': "warp.seconds must be a finite number",
    "print(world.engine.launcher)": "unknown engine field 'launcher'",
    'world:bus("musik")': "unknown bus 'musik'",
    'world:bus("ui").gian = 1': "gian",
    'world:play("clang.wav").volume = 1': "unknown voice field 'volume'",
    'world:play("clang.wav").rate = 99': "limits",
    'world:load_bank("bank.toml", { wach = true })': "load_bank has no option wach",
    'world:unload_bank("bank.toml")': "unknown bank",
    'world:unload("a")': "no sound is named 'a'",
    'world:load_bytes("a", "not audio")': "audio|format",
    'world:load_samples("a", { 0, 0, 0 }, 8000, 2)': "do not fill 2 channels",
    'world:write_live("a", { 0 })': "no live sound is named 'a'",
    'world:save_inspector("a.html")': "the inspector has not been started",
    "world:suspend()": "this world has no device",
    "world:start()": "this world has no device",
    "world:render(-1)": "frames must be a whole number",
    "world:collide(e, 2)": "2 is not an entity",
    "world:collide(e, stranger)": "entity 1 is of another world",
    "e:move(1)": "move takes two or three numbers",
    "gone:move(1, 2)": "there is no entity 2",
    "gone:explain()": "there is no entity 2",
    "closed:tick()": "the world is closed",
    'world:batch(function() error("mine") end)': "mine",
    'ssaudio.new(arg[1], { offline = true, mix = "dry" })': "unknown mix 'dry'",
    'ssaudio.new(arg[1], { offline = true, channels = "2" })': "channels must be a number",
}


def test_a_mistake_in_lua_is_an_error_at_the_games_line(face, tmp_path):
    tries = "\n".join(f"print(select(2, pcall(function() {code} end)))" for code in MISTAKES)
    *lines, last = face(f"""
        local e, gone = world:spawn(), world:spawn()
        local closed = ssaudio.new(arg[1], {{ offline = true }})
        local stranger = closed:spawn()
        gone:delete()
        closed:close()
        closed:close()
        {tries}
        print(world.volumes.master, world:entity(3))
    """)
    source = (tmp_path / "host.lua").read_text(encoding="utf-8").splitlines()
    for line, (code, message) in zip(lines, MISTAKES.items(), strict=True):
        assert (found := re.match(rf"host.lua:(\d+): .*({message})", line)), (code, line)
        assert code in source[int(found[1]) - 1]
    assert last == "0.3\tnil"


def test_an_occlusion_function_that_fails_is_one_warning_even_in_compiled_code(face):
    [warning] = face("""
        world.on_warning = print
        world:spawn({ Position = {}, Listener = {} })
        local pipe = world:spawn({ Position = { x = 3 }, Emitter = { sound = "hüm.wav" } })
        world:render(800)
        for i = 1, 600 do
            if i == 300 then world:set_occlusion(function() pipe:has("Part") end) end
            world:tick()
        end
    """)
    assert re.match(r"occlusion: host.lua:\d+: an occlusion function cannot use the world", warning)


def test_any_order_of_moves_and_edits_leaves_each_position_as_last_written(face):
    rng, script, expected, places, spawned = random.Random(5), ["local e = {}"], [], {}, 0
    for _ in range(1500):
        entity, x = rng.choice([*places, None]), rng.uniform(-1e9, 1e9)
        step = rng.choices(
            ["move", "set", "remove", "delete", "get", "clear"], [50, 9, 9, 5, 30, 1]
        )
        if entity is None:
            places[spawned := spawned + 1] = None
            script.append(f"e[{spawned}] = world:spawn() assert(e[{spawned}].id == {spawned})")
        elif step == ["move"]:
            places[entity] = x
            script.append(
                f"for _ = 1, {rng.choice([1, 1, 1, 3000])} do e[{entity}]:move({x}, 0) end"
            )
        elif step == ["set"]:
            places[entity] = x
            script.append(f'e[{entity}]:set("Position", {{ x = {x} }})')
        elif step == ["remove"]:
            places[entity] = None
            script.append(f'e[{entity}]:remove("Position")')
        elif step == ["delete"]:
            del places[entity]
            script.append(f"e[{entity}]:delete()")
        elif step == ["clear"]:
            places.clear()
            script.append("world:clear()")
        else:
            expected.append(places[entity])
            x = f'("%.17g"):format(e[{entity}]:get("Position", "x"))'
            script.append(f'print(e[{entity}]:has("Position") and {x})')
    assert [None if x == "false" else float(x) for x in face("\n".join(script))] == expected
