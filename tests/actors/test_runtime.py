from fracas.actors.runtime import Actor, Runtime


class Roomy(Actor):
    mailbox_limit = 300

    def receive(self, message):
        pass

    def failed(self, error, message):
        raise error


async def test_a_mailbox_takes_as_many_requests_as_its_own_class_allows():
    actor = Roomy(Runtime())
    assert [actor.offer(number) for number in range(301)] == [True] * 300 + [False]
