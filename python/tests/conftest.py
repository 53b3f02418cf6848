import pytest

import haystack


@pytest.fixture(params=["cpu", "cuda"])
def backend(request: pytest.FixtureRequest) -> str:
    if request.param == "cuda" and not (devices := haystack.find_devices()).usable:
        pytest.skip(devices.problem)
    return str(request.param)


@pytest.fixture
def index() -> haystack.Index:
    return haystack.Index.build({"r0": "ACGTACGTAC", "r1": "ACGTACT"}, forward_only=True)
