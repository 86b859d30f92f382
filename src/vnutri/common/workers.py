"""Running one function over many items, in this process or on a Ray cluster."""

import logging
import os
import secrets
from collections.abc import Callable, Iterator, Sequence
from typing import Any
from unittest import mock

from vnutri.common.errors import InputError, VNutriError, needs_extra

_CORES_PER_TASK, _RETRIES = 2, 3


def run_each[Item, Output](
    work: Callable[[Item], Output], items: Sequence[Item], ray_address: str | None = None
) -> Iterator[tuple[Item, Output | VNutriError]]:
    """Each item with its output or its error, as they finish. One failure stops nothing else.

    `ray_address` is a cluster's address, "auto" for the one this machine is in, or "local".
    """
    if ray_address is None:
        return ((item, _attempt(work, item)) for item in items)
    return _on_ray(work, items, ray_address)


def _attempt[Item, Output](work: Callable[[Item], Output], item: Item) -> Output | VNutriError:
    try:
        return work(item)
    except VNutriError as error:
        return error
    except Exception as error:  # A fault of ours with one file must not end a night's batch.
        return VNutriError(f"unexpected {type(error).__name__}: {error}")


def _connected(address: str) -> Any:
    """The `ray` module, joined to the cluster. Ray reads its variables when it is imported."""
    if not address.strip():  # Ray would start a cluster that is open to the network.
        raise InputError("the Ray address is empty; give a cluster's address, auto or local")
    if address == "local":
        # Anyone who can reach a Ray node can run code on it. Despite its name, the first variable
        # keeps a node on loopback on Linux too. The token keeps out the computer's other accounts.
        os.environ["RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER"] = "0"
        os.environ["RAY_AUTH_MODE"] = "token"
        os.environ.setdefault("RAY_AUTH_TOKEN", secrets.token_hex())
    with needs_extra("ray"):
        import ray
        from ray._private.node import Node

    if not ray.is_initialized():
        # Even without a dashboard, a new cluster starts that process for its usage statistics,
        # which ask the cloud providers' metadata addresses before they look at their switch. Ray
        # has no option against it. Should Ray rename the method, this fails before a node starts.
        try:
            with mock.patch.object(Node, "start_api_server"):
                ray.init(
                    address,
                    logging_level=logging.ERROR,
                    log_to_driver=False,
                    include_dashboard=False,
                )
        except (ConnectionError, ValueError) as error:
            raise InputError(f"{address}: no Ray cluster answers there") from error
    return ray


def _on_ray[Item, Output](
    work: Callable[[Item], Output], items: Sequence[Item], address: str
) -> Iterator[tuple[Item, Output | VNutriError]]:
    ray = _connected(address)
    resources = ray.cluster_resources()
    cores, gpus = min(_CORES_PER_TASK, int(resources.get("CPU", 1))), int("GPU" in resources)
    # Ray keeps its worker processes between tasks, so each loads the models once.
    task: Any = ray.remote(num_cpus=cores, num_gpus=gpus, max_calls=0, max_retries=_RETRIES)(
        _attempt
    )
    shared_work = ray.put(work)
    waiting = {task.remote(shared_work, item): item for item in items}
    while waiting:
        (done,), _ = ray.wait(list(waiting), num_returns=1)
        item = waiting.pop(done)
        try:
            yield item, ray.get(done)
        except ray.exceptions.RayError as error:
            yield (
                item,
                VNutriError(f"its worker failed {_RETRIES + 1} times ({type(error).__name__})"),
            )
