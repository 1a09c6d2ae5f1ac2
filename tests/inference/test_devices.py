"""The choice of a device, with torch's answers about the cards stood in for."""

import pytest
import torch

from claimdesk.errors import Unavailable
from claimdesk.inference import devices
from claimdesk.inference.devices import choose_device, working_gpus, working_gpus_apart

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
    return broken


def test_a_worker_takes_every_gpu_unless_one_is_named(two_cards):
    assert list(working_gpus("auto")) == list(working_gpus("cuda")) == ["cuda:0", "cuda:1"]
    assert (list(working_gpus("cuda:1")), list(working_gpus("cpu"))) == (["cuda:1"], [])
    assert [choose_device(wanted) for wanted in ("auto", "cuda:1", "cpu")] == ["cuda:0", "cuda:1", "cpu"]


def test_a_card_that_is_counted_and_cannot_work_is_left_out_with_the_reason(two_cards, caplog):
    two_cards.add("cuda:0")
    assert list(working_gpus("auto")) == ["cuda:1"]
    two_cards.add("cuda:1")
    assert choose_device("auto") == "cpu"
    assert f"({TOO_OLD})" in caplog.text
    with pytest.raises(Unavailable, match="no kernel image"):
        choose_device("cuda")


def test_a_cpu_build_beside_a_card_is_named(two_cards, monkeypatch, caplog):
    monkeypatch.setattr(torch.version, "cuda", None)
    assert (choose_device("auto"), "the CPU build" in caplog.text) == ("cpu", True)


def test_a_refusal_in_the_process_apart_reaches_its_parent(monkeypatch):
    monkeypatch.setattr(devices, "has_driver", lambda: True)
    with pytest.raises(Unavailable, match="cuda:99 cannot be used"):
        working_gpus_apart("cuda:99")
