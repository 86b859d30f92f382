import os
import signal
import sys
from pathlib import Path

from vnutri import VNutriError
from vnutri.workers import run_each


def test_a_killed_worker_and_a_bad_item_cost_nothing_else(tmp_path):
    def work(number):
        if number == 2 and not Path(tmp_path, "killed").exists():
            Path(tmp_path, "killed").touch()
            os.kill(os.getpid(), signal.SIGKILL)
        return 12 // number, os.getpid()

    outputs = dict(run_each(work, range(7), "local"))
    ray = sys.modules["ray"]
    address = ray.nodes()[0]["NodeManagerAddress"]
    ray.shutdown()

    assert address == "127.0.0.1"
    assert (tmp_path / "killed").exists() and isinstance(outputs.pop(0), VNutriError)
    assert {n: value for n, (value, _) in outputs.items()} == {n: 12 // n for n in range(1, 7)}
    assert len({pid for _, pid in outputs.values()}) <= 1 + os.cpu_count() // 2
