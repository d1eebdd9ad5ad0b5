import pytest
from tally import mean, median


@pytest.mark.parametrize("numbers, expected", [([4], 4), ([0.1, 0.2], 0.15)])
def test_mean(numbers: list[float], expected: float) -> None:
    assert mean(numbers) == pytest.approx(expected)


def test_mean_of_scores(scores: list[float]) -> None:
    assert mean(scores) == 5


def test_mean_of_nothing_is_refused() -> None:
    with pytest.raises(ValueError):
        mean([])


class TestMedian:
    def test_takes_the_middle(self, scores: list[float]) -> None:
        assert median(scores) == 3

    def test_averages_two_middles(self) -> None:
        assert median([1, 2, 4, 9]) == 3

    def test_ignores_the_order(self) -> None:
        assert median([9, 1, 5]) == 5
