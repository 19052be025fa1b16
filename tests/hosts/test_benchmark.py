import pytest

from benchmarks.hosts import CALLS, HOSTS, TICKS, calls_in_c, calls_in_python
from tests.programs import require


@pytest.mark.parametrize("measure", HOSTS.values(), ids=HOSTS)
def test_each_hosts_benchmark_times_calls_that_do_their_work(measure):
    require("luajit")
    require("mcs")
    calls, ticks, voices, heights = measure(count=50, rounds=4).T
    assert (voices.tolist(), heights.tolist()) == ([50] * 4, [0, 1, 0, 1])
    assert min(*calls, *ticks) > 0


def test_the_worlds_calls_are_timed_in_c_and_in_python():
    assert list(calls_in_c(2, rounds=1)) == list(calls_in_python(2, rounds=1)) == [*TICKS, *CALLS]
