import pytest

from fracas.net.limits import WRONG_CODES_PER_MINUTE, SlidingWindow, TokenBucket


def test_a_bucket_saves_two_seconds_of_requests_and_says_how_long_to_wait():
    bucket = TokenBucket(rate=10, now=0)
    assert [bucket.spend(100) for _ in range(21)] == [0] * 20 + [pytest.approx(0.1)]
    assert bucket.spend(100.5) == 0


@pytest.mark.parametrize(("a_second", "abused"), [(15, False), (40, True)])
def test_only_a_client_far_over_the_rate_is_abusive(a_second, abused):
    bucket = TokenBucket(rate=10, now=0)
    for number in range(60 * a_second):
        bucket.spend(number / a_second)
    assert bucket.abused is abused


def test_wrong_room_codes_are_forgotten_after_a_minute():
    limiter = SlidingWindow(WRONG_CODES_PER_MINUTE, 60)
    for second in range(WRONG_CODES_PER_MINUTE):
        assert limiter.wait(["ann"], second) == 0
        limiter.count(["ann"], second)
    assert limiter.wait(["bob", "ann"], 20) == 40
    assert limiter.wait(["bob"], 20) == limiter.wait(["ann"], 60) == 0
