# mypy: allow-untyped-calls
"""Counting on a Dask cluster."""

import asyncio
import time
from collections.abc import Iterator, Sequence
from concurrent.futures import CancelledError, ThreadPoolExecutor
from contextlib import contextmanager
from functools import cache, partial
from importlib.metadata import version
from typing import TYPE_CHECKING

from debate.evidence.neighbourhoods.blocks import Blocks
from debate.evidence.neighbourhoods.counting import Chunk, Counts, Workers
from debate.support.errors import InputError, quoted
from debate.table.columns import Ints

if TYPE_CHECKING:
    from distributed import Client, Future

_CONNECT_SECONDS = 5
_WORKERLESS_SECONDS = 30  # Long enough for a worker to restart.
_POLL_SECONDS = 1
_OR_LOCALLY = "or leave out --scheduler to count on this machine."


@contextmanager
def cluster_at(address: str) -> Iterator[Workers]:
    try:
        from distributed import Client
    except ImportError:
        raise InputError(
            f"--scheduler needs Dask. Install it with pip install 'dask[distributed]', {_OR_LOCALLY}"
        ) from None
    if not (address := address.strip()):
        raise InputError(f"--scheduler needs an address, as in tcp://HOST:8786. Give one, {_OR_LOCALLY}")
    try:
        with ThreadPoolExecutor(1) as thread:  # A notebook's own thread already runs an event loop.
            thread.submit(asyncio.run, _greet(address)).result()
        # Not the default client, so that a notebook's own Dask work goes on where it was.
        client = Client(address, timeout=_CONNECT_SECONDS, set_as_default=False)
    except Exception as error:  # Another kind of server's reply can fail to parse in any way.
        raise InputError(
            f"No Dask scheduler answers at {quoted(address)}. Give the address that `dask scheduler` "
            f"prints, as in tcp://HOST:8786, {_OR_LOCALLY}"
        ) from error
    try:
        yield partial(_count_on, client)
    finally:
        client.close()


async def _greet(address: str) -> None:
    """A Client's timeout does not cover a server that accepts the connection and then says nothing."""
    from distributed import Security, rpc

    async with rpc(address, connection_args=Security().get_connection_args("client")) as server:
        identity = await asyncio.wait_for(server.identity(), _CONNECT_SECONDS)
    if identity["type"] != "Scheduler":
        raise ConnectionError(f"It is a {identity['type']}.")


def _count_on(client: "Client", blocks: Blocks, chunks: Sequence[Chunk]) -> Counts:
    from dask import config
    from distributed import KilledWorker

    try:
        # As a task the table stays with the scheduler too. Scattered, it could die with its workers.
        with config.set({"distributed.admin.large-graph-warning-threshold": "1TB"}):
            shared = client.submit(partial(Blocks, *blocks), pure=False)
        futures = client.map(_count_there, chunks, blocks=shared, release=_release(), pure=False)
        for future in futures:
            yield _result(client, future)
    except (OSError, CancelledError, KilledWorker, ImportError, RuntimeError) as error:
        raise InputError(
            f"The Dask cluster could not finish ({quoted(str(error) or type(error).__name__)}). Check that "
            f"it is running, with bias-debate {_release()} on the scheduler and every worker, {_OR_LOCALLY}"
        ) from error


def _result(client: "Client", future: "Future[tuple[Ints, Ints]]") -> tuple[Ints, Ints]:
    """Dask itself would wait for ever on a cluster without workers."""
    staffed_at = time.monotonic()
    while time.monotonic() - staffed_at < _WORKERLESS_SECONDS:
        try:
            return future.result(timeout=_POLL_SECONDS)
        except TimeoutError:
            if client.nthreads():
                staffed_at = time.monotonic()
    raise InputError(
        f"The Dask cluster has had no workers for {_WORKERLESS_SECONDS} seconds. "
        f"Start some with `dask worker ADDRESS`, {_OR_LOCALLY}"
    )


@cache
def _release() -> str:
    return version("bias-debate")


def _count_there(chunk: Chunk, blocks: Blocks, release: str) -> tuple[Ints, Ints]:
    from debate.evidence.neighbourhoods.kernel import count_chunk

    # Another release might read the blocks differently, and give wrong counts without failing.
    if release != _release():
        raise ImportError(f"a worker has bias-debate {_release()}")
    return count_chunk(blocks, *chunk)
