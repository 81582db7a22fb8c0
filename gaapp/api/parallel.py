"""Independent jobs on this computer's cores or on a Dask cluster, with progress and cancelling."""

import multiprocessing
import operator
import sys
import time
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import FIRST_COMPLETED, Future, wait
from contextlib import contextmanager
from functools import partial
from typing import Any, TypeVar

from joblib import cpu_count
from joblib.externals.loky import ProcessPoolExecutor  # unlike Python's own, it does not run the user's script again

from gaapp.data.table import ProgressCallback
from gaapp.errors import InputError

Result = TypeVar("Result")
Submit = Callable[..., Future]

_SECONDS_BETWEEN_REPORTS = 0.05
_SECONDS_TO_CONNECT = 5


def run_jobs(
    work: Callable[..., Result],
    jobs: Sequence[tuple[Any, ...]],
    workers: int | None,
    cluster: str | None,
    progress: ProgressCallback,
) -> list[Result]:
    """The result of `work(*job)` for each job, in order. `progress` cancels them all by raising."""
    workers = min(workers or (len(jobs) if cluster else cpu_count()), len(jobs))
    futures: list[Future] = []
    running: set[Future] = set()
    with _on_cluster(work, cluster) if cluster else _on_cores(work, workers) as submit:
        while running or len(futures) < len(jobs):
            progress((len(futures) - len(running)) / len(jobs))
            for job in jobs[len(futures) : len(futures) + workers - len(running)]:
                futures.append(submit(*job))
                running.add(futures[-1])
            ended, running = wait(running, _SECONDS_BETWEEN_REPORTS, FIRST_COMPLETED)
            for future in ended:
                future.result()  # one job's fault ends them all
    return [future.result() for future in futures]


@contextmanager
def _on_cores(work: Callable[..., Any], workers: int) -> Iterator[Submit]:
    def submit(*job: Any) -> Future:
        future = pool.submit(work, *job)
        while not (future.running() or future.done()):  # loky cannot kill its workers while a job is on its way
            time.sleep(0.001)
        return future

    frozen = getattr(sys, "frozen", False)  # a bundle has no Python for loky to start, but can start itself again
    pool = ProcessPoolExecutor(workers, context=multiprocessing.get_context("spawn") if frozen else None)
    try:
        yield submit
    finally:
        pool.shutdown(kill_workers=True)


@contextmanager
def _on_cluster(work: Callable[..., Any], address: str) -> Iterator[Submit]:
    try:
        from distributed import Client

        client = Client(address, timeout=_SECONDS_TO_CONNECT, set_as_default=False)
    except ImportError:
        remedy = 'In gaapp\'s folder, run: pip install ".[dask]"\n'
        raise InputError("a cluster needs Dask, which is not installed", "cluster", remedy, field="cluster") from None
    except (OSError, ValueError) as error:
        cause = f"no Dask scheduler answers at {address}"
        raise InputError(cause, "cluster", "Check the address, or leave it unset", field="cluster") from error
    with client:  # closing it cancels what is left
        sent = client.submit(lambda: work, pure=False)  # once, with the rows that it holds
        yield partial(client.get_executor(pure=False).submit, operator.call, sent)
