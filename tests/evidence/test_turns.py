import threading

import pytest

from claimdesk.evidence.corpus.turns import Turns


def waiting_for_a_turn(turns):
    def take():
        with turns.taken():
            pass

    thread = threading.Thread(target=take, daemon=True)
    thread.start()
    return thread


def has_had_its_turn(thread, seconds=30):
    thread.join(seconds)
    return not thread.is_alive()


def test_another_thread_waits_for_its_turn_unless_it_is_lent():
    turns = Turns()
    with turns.taken():
        with turns.lent():
            assert has_had_its_turn(waiting_for_a_turn(turns))
        late = waiting_for_a_turn(turns)
        assert not has_had_its_turn(late, seconds=0.05)
    assert has_had_its_turn(late)


def test_a_thread_without_the_turn_lends_none_and_takes_none():
    turns = Turns()
    with turns.lent():
        pass
    assert has_had_its_turn(waiting_for_a_turn(turns))


def test_a_failure_gives_up_the_turn():
    turns = Turns()
    with pytest.raises(ValueError, match="damaged"), turns.taken(), turns.lent():
        raise ValueError("damaged")
    assert has_had_its_turn(waiting_for_a_turn(turns))
