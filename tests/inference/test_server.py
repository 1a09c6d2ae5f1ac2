"""A real model process, which runs torch on the CPU."""

import os
import shutil
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from multiprocessing import AuthenticationError

import numpy as np
import pytest

from claimdesk.errors import ModelMissing, ServiceMissing
from claimdesk.inference.backends import TorchBackend
from claimdesk.inference.model import Model, load_model
from claimdesk.inference.runtime import Runtime
from claimdesk.inference.server import ModelServer
from claimdesk.inference.spec import ADAPTER_FILE, SHIPPED
from claimdesk.inference.tokens import Tokens
from claimdesk.match.relations import RelationJudge
from claimdesk.records.matches import Relation
from claimdesk.settings import load_settings

TINY = SHIPPED / "verifier/nli-tiny"
TAKES_MEMORY, IS_REFUSED, BREAKS_THE_CARD = 2001, 2002, 2003

# What only a GPU does to a process, brought on by an input's first token.
FAULTS = f"""
import torch
from claimdesk.inference import devices, network

forward, problems = network.Network.forward, []
devices.device_problem = lambda device: problems[0] if problems else None

def faulty(self, ids, *others):
    if ids[0, 0] == {TAKES_MEMORY} and len(ids) > 4:
        raise torch.OutOfMemoryError("CUDA out of memory.")
    if ids[0, 0] == {BREAKS_THE_CARD}:
        problems.append("an illegal memory access was encountered")
    if problems or ids[0, 0] == {IS_REFUSED}:
        raise RuntimeError("CUDA error")
    return forward(self, ids, *others)

network.Network.forward = faulty
"""


@pytest.fixture(scope="module")
def runtime(tmp_path_factory):
    (folder := tmp_path_factory.mktemp("faults")).joinpath("sitecustomize.py").write_text(FAULTS)
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("PYTHONPATH", str(folder), prepend=os.pathsep)
        patch.setenv("OMP_NUM_THREADS", "1")
        server = ModelServer("cpu:0")
        yield Runtime.from_settings(load_settings(), server.address)
        server.stop()
    assert not server.address.path.parent.exists()


def logits(model, inputs):
    return np.array([heads[0] for heads in model.run(inputs)])


def test_callers_side_by_side_each_get_what_torch_gives_in_their_own_process(runtime):
    remote = load_model(TINY, runtime)
    local = Model(remote.spec, TorchBackend(TINY, remote.spec.base_folder(runtime.models), "cpu"))
    inputs = [remote.vocabulary.each_alone(["Mars has moons. " * n, f"It has {n}."]) for n in range(1, 9)]
    with ThreadPoolExecutor(8) as pool:
        for given, outputs in zip(inputs, pool.map(remote.run, inputs), strict=True):
            for heads, expected in zip(outputs, local.run(given), strict=True):
                np.testing.assert_allclose(np.vstack(heads[1:]), np.vstack(expected[1:]), atol=1e-3)
                np.testing.assert_allclose(heads[0], expected[0], atol=1e-3)


def test_a_full_card_halves_the_batches(runtime):
    model = load_model(TINY, runtime)
    inputs = [Tokens([TAKES_MEMORY, 3000 + n] * 4) for n in range(20)]
    np.testing.assert_allclose(logits(model, inputs), [logits(model, [one])[0] for one in inputs], atol=1e-3)
    assert model._batch_tokens <= 4 * 8


def test_a_batch_that_fails_on_a_sound_card_is_at_fault_itself(runtime):
    with pytest.raises(RuntimeError, match="CUDA error"):
        load_model(TINY, runtime).run([Tokens([IS_REFUSED])])


def test_a_broken_card_is_an_outage_that_a_new_process_ends(runtime):
    model, inputs = load_model(TINY, runtime), [Tokens([101, 3000, 102])]
    before = logits(model, inputs)
    with pytest.raises(ServiceMissing, match="model process of cpu:0 has stopped"):
        model.run([Tokens([BREAKS_THE_CARD])])
    np.testing.assert_allclose(logits(model, inputs), before, atol=1e-3)


def test_a_model_that_is_absent_or_damaged_is_missing(runtime, tmp_path):
    with pytest.raises(ModelMissing, match="claimdesk models fetch"):
        load_model(TINY, replace(runtime, models=tmp_path))
    shutil.copytree(TINY, tmp_path / "damaged")
    (tmp_path / "damaged" / ADAPTER_FILE).write_bytes(b"cut short")
    with pytest.raises(ModelMissing, match="could not be loaded on cpu:0"):
        load_model(tmp_path / "damaged", runtime)


def test_only_its_own_account_with_the_key_reaches_it(runtime):
    model = load_model(TINY, runtime)
    assert runtime.server.path.parent.stat().st_mode & 0o777 == 0o700
    with pytest.raises(AuthenticationError):
        load_model(TINY, replace(runtime, server=replace(runtime.server, key="another")))
    assert len(model.run([Tokens([101, 102])])) == 1


def test_pairs_that_are_read_all_at_once_are_related_as_on_the_cpu(runtime):
    pairs = [
        ("The vaccine causes infertility in women.", "Women are made infertile by the vaccine."),
        ("The vaccine does not cause infertility.", "The vaccine causes infertility."),
        ("The city closed 99 libraries.", "The city closed 12 libraries."),
        ("Lemon water cures cancer.", "Lemon water cures diabetes."),
    ]
    expected = [Relation.SAME, Relation.OPPOSITE, Relation.RELATED, Relation.RELATED]
    for judge in map(RelationJudge, (runtime, Runtime.from_settings(load_settings(device="cpu")))):
        assert judge.relate(pairs) == judge.relate_loosely(pairs) == expected
