from unittest.mock import Mock

import pytest

from fracas.actors.messages import Batch, PromptOpened
from fracas.net.codec import CODECS
from fracas.net.subscription import StartingPoint, Subscription
from fracas.net.wire import replies
from fracas.net.wire.codes import MSGPACK, Close
from fracas.store.records import pack
from tests.net.net_rig import FakeTransport

BATCH = Batch(1, 1, 1000, False, pack([{"type": "hit"}]))


class Sink:
    def __init__(self):
        self.transport, self.codec, self.answered = FakeTransport(), CODECS[MSGPACK], None
        self.answers = []
        self.subscription = Subscription(
            self, Mock(), StartingPoint("f", "duel", "ann"), self.answers.append
        )

    def unsubscribe(self, fight):
        subscription, self.subscription = self.subscription, None
        subscription.cancel()


@pytest.fixture
def sink():
    return Sink()


def test_a_prompt_that_has_been_acknowledged_is_not_sent_again(sink):
    sink.answered = "f", 1
    for number in 1, 2:
        sink.subscription.prompt(PromptOpened("ann", number, 1, "0", {}, 500, [], None, True))
    assert [message["prompt"] for message in sink.transport.sent] == [2]


def test_a_batch_is_framed_once_in_each_format():
    sent, frames = [], {}
    transport = Mock(send_at_once=sent.append)
    sinks = [Mock(transport=transport, codec=codec) for codec in [*CODECS.values()] * 2]
    for sink in sinks:
        Subscription(sink, Mock(), StartingPoint("f", "duel", None), None).deliver(BATCH, frames)
    assert sent == [sink.codec.batch_frame("f", BATCH) for sink in sinks]
    assert len(set(map(id, sent))) == 2


def test_a_replay_goes_on_only_when_the_client_has_room(sink):
    then = Mock()
    sink.subscription.replay([BATCH, BATCH], then)
    then.assert_not_called()
    sink.transport.send(sink.transport.paced.pop()())
    then.assert_called_once()
    assert [message["events"] for message in sink.transport.sent] == [[{"type": "hit"}]] * 2


def test_nothing_is_sent_after_a_cancel(sink):
    subscription = sink.subscription
    subscription.replay([BATCH], pytest.fail)
    sink.unsubscribe("f")
    subscription.begin(1)
    subscription.deliver(BATCH, {})
    subscription.end(complete=False)
    assert sink.transport.paced.pop()() == b""
    assert (sink.answers, sink.transport.sent, sink.transport.closed) == ([], [], None)


def test_a_feed_that_fails_before_it_begins_refuses_the_watch(sink):
    sink.subscription.end(complete=False)
    assert ([error.code for error in sink.answers], sink.transport.closed) == (
        ["unavailable"],
        None,
    )


@pytest.mark.parametrize(("complete", "closed"), [(True, None), (False, Close.RESTARTING)])
def test_a_feed_that_ends_early_makes_the_client_resume(sink, complete, closed):
    sink.subscription.begin(4)
    sink.subscription.end(complete)
    assert sink.answers == [replies.Ok(head=4)]
    assert (sink.subscription, sink.transport.closed) == (None, closed)
