import pytest


@pytest.fixture
def scores() -> list[int]:
    return [2, 3, 10]
