import pytest

from benchmarks.hosts import HOSTS
from tests.programs import require


@pytest.mark.parametrize("measure", HOSTS.values(), ids=HOSTS)
def test_each_hosts_benchmark_times_calls_that_do_their_work(measure):
    require("luajit")
    require("mcs")
    calls, ticks, voices, heights = measure(count=50, rounds=4).T
    assert (voices.tolist(), heights.tolist()) == ([50] * 4, [0, 1, 0, 1])
    assert min(*calls, *ticks) > 0
