from trout_nb.baseline.checks.doubles import EachRowOnce
from trout_nb.model.app_index import AppIndex
from trout_nb.model.map import Map
from trout_nb.model.observation import Observation, Row
from trout_nb.model.visit import Visit

APP = AppIndex(Map())


def listing(*names):
    return Observation(
        Visit("anonymous", "/", "/"), rows=tuple(Row(0, (name,), listed=True) for name in names)
    )


def test_a_list_fails_when_all_of_its_rows_come_twice_and_not_when_one_does():
    healthy = listing("Brook rod", "Click reel")
    (check,) = EachRowOnce.learn([healthy] * 3, APP)

    assert (
        check.judge(check.fault.inject(healthy), APP).statement == "the list shows every row more than once"
    )
    assert check.judge(listing("Brook rod", "Brook rod", "Click reel"), APP) is None
    assert list(EachRowOnce.learn([listing("Brook rod", "Brook rod", "Click reel")] * 3, APP)) == []
