import os
import time
from contextlib import closing

import pytest

from gdbridge.execution.pool import Pool, Unanswered


class Doubling:
    def __call__(self, task):
        if task == "ends":
            os._exit(1)
        if task == "stalls":
            time.sleep(30)
        return task * 2

    def start(self):
        pass

    def close(self):
        pass


@pytest.mark.parametrize(("task", "time_limit", "said"), [("ends", 60, "ended"), ("stalls", 2, "took over 2 s")])
def test_a_lost_process_costs_only_its_own_task(task, time_limit, said):
    with closing(Pool(Doubling(), processes=1, time_limit=time_limit, fork=True)) as pool:
        found = dict(pool.answers([1, task, 2, 3]))
        assert dict(pool.answers([4])) == {4: 8}
    lost = found.pop(task)
    assert isinstance(lost, Unanswered) and said in lost.reason
    assert found == {1: 2, 2: 4, 3: 6}
