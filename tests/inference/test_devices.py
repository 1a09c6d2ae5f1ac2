"""The choice of a device, with torch's answers about the cards stood in for."""

import pytest
import torch

from claimdesk.errors import Unavailable
from claimdesk.inference import devices
from claimdesk.inference.devices import choose_device, choose_device_apart

TOO_OLD = "CUDA error: no kernel image is available for execution on the device"


@pytest.fixture
def two_cards(monkeypatch):
    """Those that are put in the returned set fail when they are given work."""
    ones, broken = torch.ones, set()

    def on_card(*shape, device, **_):
        if device in broken:
            raise RuntimeError(f"{TOO_OLD}\nAdvice on debugging.")
        return ones(*shape)

    monkeypatch.setattr(devices, "has_driver", lambda: True)
    monkeypatch.setattr(torch.version, "cuda", "13.0")
    monkeypatch.setattr(torch.cuda, "device_count", lambda: 2)
    monkeypatch.setattr(torch, "ones", on_card)
    devices.gpu_problem.cache_clear()
    yield broken
    devices.gpu_problem.cache_clear()


def test_each_process_of_a_worker_takes_its_own_gpu(two_cards):
    assert [choose_device("auto", process) for process in range(3)] == ["cuda:0", "cuda:1", "cuda:0"]
    assert (choose_device("cuda:1", 0), choose_device("cpu", 1)) == ("cuda:1", "cpu")


def test_a_card_that_is_counted_and_cannot_work_leaves_the_cpu_and_the_reason(two_cards, caplog):
    two_cards.add("cuda:0")
    assert [choose_device("auto", process) for process in range(2)] == ["cpu", "cuda:1"]
    assert f"({TOO_OLD})" in caplog.text
    with pytest.raises(Unavailable, match="no kernel image"):
        choose_device("cuda")


def test_a_cpu_build_beside_a_card_is_named(two_cards, monkeypatch, caplog):
    monkeypatch.setattr(torch.version, "cuda", None)
    assert (choose_device("auto"), "the CPU build" in caplog.text) == ("cpu", True)


def test_a_refusal_in_the_process_apart_reaches_its_parent(monkeypatch):
    monkeypatch.setattr(devices, "has_driver", lambda: True)
    with pytest.raises(Unavailable, match="cuda:99 cannot be used"):
        choose_device_apart("cuda:99")
