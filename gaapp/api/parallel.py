"""Independent jobs through joblib, on this computer's cores or on a Dask cluster, with progress and cancelling."""

import sys
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import contextmanager
from typing import Any, TypeVar

from joblib import Parallel, effective_n_jobs, parallel_config

from gaapp.errors import InputError

Result = TypeVar("Result")

_SECONDS_BETWEEN_REPORTS = 0.05
_SECONDS_TO_CONNECT = 5
_LOCAL_BACKEND = "threading" if getattr(sys, "frozen", False) else "loky"  # a bundle has no Python for loky to start


def run_jobs(
    work: Callable[..., Result],
    jobs: Sequence[tuple[Any, ...]],
    workers: int | None,
    cluster: str | None,
    progress: Callable[[float], object],
) -> list[Result]:
    """The result of `work(*job)` for each job, in order. `progress` cancels them all by raising."""
    results: list[Result] = []

    def collect() -> None:
        for result in parallel((work, job, {}) for job in jobs):
            results.append(result)

    with _on_cluster(cluster) if cluster else parallel_config(_LOCAL_BACKEND), ThreadPoolExecutor(1) as thread:
        # Given one process, joblib would run the jobs in this one, where they cannot be cancelled.
        at_once = workers or effective_n_jobs(-1)
        parallel = Parallel(max(at_once, 2), pre_dispatch=at_once, batch_size=1, return_as="generator")
        collecting = thread.submit(collect)  # joblib blocks until a job ends; this thread stays free to cancel
        try:
            while wait([collecting], _SECONDS_BETWEEN_REPORTS).not_done:
                progress(len(results) / len(jobs))
        finally:
            parallel.timeout = 0  # has joblib give up whatever is still running
        collecting.result()
    return results


@contextmanager
def _on_cluster(address: str) -> Iterator[None]:
    try:
        from distributed import Client

        client = Client(address, timeout=_SECONDS_TO_CONNECT, set_as_default=False)
    except ImportError:
        remedy = 'In gaapp\'s folder, run: pip install ".[dask]"\n'
        raise InputError("a cluster needs Dask, which is not installed", "cluster", remedy, field="cluster") from None
    except (OSError, ValueError) as error:
        cause = f"no Dask scheduler answers at {address}"
        raise InputError(cause, "cluster", "Check the address, or leave it unset", field="cluster") from error
    with client, parallel_config("dask", client=client):
        yield
