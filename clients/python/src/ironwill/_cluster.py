"""Playing the lab's batches on a cluster, and giving them all up as soon as one cannot be played."""

from __future__ import annotations

import contextlib
import os
import tempfile
import time
from collections.abc import Callable, Iterator
from concurrent.futures import FIRST_EXCEPTION, Executor, Future, ProcessPoolExecutor, wait
from typing import TYPE_CHECKING

from ._child import Child
from ._exceptions import IronwillError

if TYPE_CHECKING:
    from distributed import Client

_LOOK_EVERY_SECONDS = 0.1
_SECONDS_TO_GIVE_UP = 3.0
_COUNT_WORKERS_EVERY_SECONDS = 1.0
# Long enough for Dask to start a worker again that has died.
_SECONDS_WITHOUT_WORKERS = 10.0


class Workers:
    """The workers of `cluster`, for one command of the lab. Closing it gives up the batches that are left."""

    def __init__(self, cluster: Client | Executor) -> None:
        self._dask: Client | None = None
        if isinstance(cluster, Executor):
            self._executor = cluster
        elif hasattr(cluster, "get_executor"):
            self._dask = cluster
            # Otherwise Dask would hash each batch to look for an earlier result.
            self._executor = cluster.get_executor(pure=False)  # type: ignore[no-untyped-call]
        else:
            raise TypeError(f"cluster is a Dask client or a concurrent.futures.Executor, not {type(cluster).__name__}")
        self._futures: list[Future[bytes]] = []
        self._counted_at = -_COUNT_WORKERS_EVERY_SECONDS
        self._had_workers_at: float | None = None
        # An executor cannot cancel a call that has begun, so workers on this machine watch a file.
        descriptor, self._stop_file = tempfile.mkstemp(prefix="ironwill-lab-")
        os.close(descriptor)

    def submit(self, batch: bytes) -> None:
        with _blaming_the_cluster():
            self._check_dask()
            self._futures.append(self._executor.submit(_play, batch, self._stop_file))

    def answers(self, check: Callable[[], None]) -> list[bytes]:
        """A line for each batch since the last call, in order. It calls `check` while it waits."""
        if isinstance(self._executor, ProcessPoolExecutor):
            # A pool does not notice the death of its newest process until another call wakes it.
            with _blaming_the_cluster():
                self._executor.submit(int)
        pending = set(self._futures)
        while pending:
            wait(pending, _LOOK_EVERY_SECONDS, FIRST_EXCEPTION)
            # `wait` does not count a future as done that was cancelled before it began.
            done = {future for future in pending if future.done()}
            with _blaming_the_cluster():
                for future in done:
                    _raise_failure(future)
                self._check_dask()
            check()
            pending -= done
        futures, self._futures = self._futures, []
        return [future.result() for future in futures]

    def close(self) -> None:
        try:
            running = [future for future in self._futures if not _cancel(future)]
            with open(self._stop_file, "w") as file:
                file.write("stop")
            wait(running, _SECONDS_TO_GIVE_UP)
        finally:
            os.remove(self._stop_file)

    def _check_dask(self) -> None:
        """Dask would wait for ever for workers that have all died. One that has had none yet may be starting them."""
        now = time.monotonic()
        if self._dask is None or now < self._counted_at + _COUNT_WORKERS_EVERY_SECONDS:
            return
        self._counted_at = now
        if self._dask.status in ("closing", "closed"):
            raise IronwillError("the Dask client has been closed, or has lost its scheduler")
        if self._dask.nthreads():  # type: ignore[no-untyped-call]
            self._had_workers_at = now
        elif self._had_workers_at is not None and now > self._had_workers_at + _SECONDS_WITHOUT_WORKERS:
            raise IronwillError(f"the cluster lost all its workers, and none came in {_SECONDS_WITHOUT_WORKERS:g} s")


@contextlib.contextmanager
def _blaming_the_cluster() -> Iterator[None]:
    try:
        yield
    except IronwillError:
        raise
    except Exception as error:
        raise _unplayed(error) from error


def _unplayed(error: BaseException) -> IronwillError:
    return IronwillError(f"the cluster could not play a batch: {type(error).__name__}: {error}")


def _raise_failure(future: Future[bytes]) -> None:
    if future.cancelled():
        raise IronwillError("the cluster cancelled a batch; it may have been shut down")
    error = future.exception()
    if isinstance(error, IronwillError):
        raise error
    # A worker's SystemExit is not this program's.
    if error is not None:
        raise _unplayed(error) from error
    # The lab reads a line for each batch. With fewer it would wait for ever, and with more mix the games up.
    answer = future.result()
    if not (isinstance(answer, bytes) and answer.endswith(b"\n") and answer.count(b"\n") == 1):
        raise IronwillError(f"a worker did not answer its batch with one line, but with {answer!r:.200}")


def _cancel(future: Future[bytes]) -> bool:
    """Whether it is over. A cluster that has gone may fail even to cancel."""
    with contextlib.suppress(Exception):
        future.cancel()
    return future.done()


def _play(batch: bytes, stop_file: str) -> bytes:
    """Runs on a worker. It takes one core, since the cluster decides how many run at once."""
    can_be_stopped = os.path.exists(stop_file)
    # A file, since the end of a pipe never comes while a forked process holds it.
    with tempfile.TemporaryFile() as stdin:
        stdin.write(batch)
        stdin.seek(0)
        with Child("batch", ["--threads", "1"], stdin=stdin) as child:
            while (answer := child.finish(_LOOK_EVERY_SECONDS)) is None:
                if can_be_stopped and _says_stop(stop_file):
                    raise IronwillError("the lab has given this batch up")
            if child.process.returncode != 0:
                raise child.failure()
            return answer


def _says_stop(stop_file: str) -> bool:
    try:
        return os.path.getsize(stop_file) > 0
    except FileNotFoundError:
        return True
