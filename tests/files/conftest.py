import pytest

from tests.files.making import COMMON, RATE, encode, music


@pytest.fixture(scope="session")
def files(tmp_path_factory):
    """Eight seconds in each of the common formats, by name."""
    folder = tmp_path_factory.mktemp("files")
    return {name: encode(folder / name, samples=music(8 * RATE + 17)) for name in COMMON}
