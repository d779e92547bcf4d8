import os
import time
from contextlib import closing

import psutil
import pytest

from knowledge.workers.pool import Pool


@pytest.fixture
def pool():
    with closing(Pool(1)) as pool:
        yield pool


def test_a_lost_worker_costs_its_job_and_is_replaced(pool):
    lost, following = pool.submit(os._exit, 9), pool.submit(abs, -2)
    assert (lost.result().code, following.result()) == ("CRASHED", 2)


def test_what_a_job_raises_is_raised_here(pool):
    with pytest.raises(ValueError, match="seven"):
        pool.submit(int, "seven").result()
    assert pool.submit(int, "7").result() == 7


def test_closing_ends_running_and_queued_jobs_and_leaves_no_process(pool):
    before = set(psutil.Process().children())
    pool.submit(abs, 1).result()
    jobs = [pool.submit(time.sleep, 600) for _ in range(3)]
    pool.close()
    assert all(job.done() for job in jobs)
    assert set(psutil.Process().children()) <= before
