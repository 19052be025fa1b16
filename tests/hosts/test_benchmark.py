import pytest

from benchmarks.hosts import HOSTS
from tests.programs import require


@pytest.mark.parametrize("measure", HOSTS.values(), ids=HOSTS)
def test_each_hosts_benchmark_builds_and_runs(measure):
    require("luajit")
    require("mcs")
    assert min(measure(count=50, rounds=3)) > 0
