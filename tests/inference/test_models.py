import numpy as np
import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st
from transformers import AutoModel, DebertaV2Config

from claimdesk.inference.backends import TorchBackend
from claimdesk.inference.deberta import freeze_positions, quicken_deberta
from claimdesk.inference.model import Model, load_model
from claimdesk.inference.runtime import Runtime
from claimdesk.inference.spec import SHIPPED
from claimdesk.inference.tokens import Tokens, batches_by_length
from claimdesk.records.evidence import Sentence
from claimdesk.settings import load_settings
from claimdesk.verify.layout import lay_out
from claimdesk.verify.nli import predict

CASES = [
    ("Mars has two moons.", [Sentence("Mars", "It has two small moons."), Sentence("Venus", "Venus is hot.")]),
    ("Mars has no moons.", [Sentence("Mars", "The planet is orbited by two moons, which were found in 1877.")]),
]
DEVICES = ["cpu", *(["cuda:0"] if torch.cuda.is_available() else [])]


@pytest.mark.parametrize("device", DEVICES)
@pytest.mark.parametrize("name", ["nli-tiny", "nli-small"])
def test_eight_bit_onnx_agrees_with_torch(name, device):
    folder, runtime = SHIPPED / "verifier" / name, Runtime.from_settings(load_settings(device="cpu"))
    converted = load_model(folder, runtime)
    exact = Model(converted.spec, TorchBackend(folder, converted.spec.base_folder(runtime.models), device))
    for one, other in zip(predict(converted, CASES), predict(exact, CASES), strict=True):
        np.testing.assert_allclose(one.labels, other.labels, atol=0.08)
        np.testing.assert_allclose(one.bearings, other.bearings, atol=0.08)
    assert load_model(folder, runtime) is converted


def test_a_last_layer_that_works_out_only_its_first_token_agrees_with_torch():
    folder, runtime = SHIPPED / "verifier" / "reranker", Runtime.from_settings(load_settings(device="cpu"))
    converted = load_model(folder, runtime)
    exact = Model(converted.spec, TorchBackend(folder, converted.spec.base_folder(runtime.models), "cpu"))
    inputs = [layout.tokens for layout in lay_out(converted.vocabulary, CASES, claim_first=True)]
    np.testing.assert_allclose(converted.run(inputs), exact.run(inputs), atol=0.2)


@pytest.mark.parametrize("device", DEVICES)
@pytest.mark.parametrize("length", [3, 40, 300, 512])
def test_the_quick_attention_gives_debertas_own_result(length, device):
    torch.manual_seed(0)
    sizes = {
        "hidden_size": 32,
        "num_hidden_layers": 2,
        "num_attention_heads": 2,
        "intermediate_size": 64,
        "vocab_size": 50,
    }
    v3 = {"relative_attention": True, "position_buckets": 256, "share_att_key": True, "pos_att_type": ["p2c", "c2p"]}
    encoder = AutoModel.from_config(DebertaV2Config(**sizes, **v3, initializer_range=0.3)).eval()
    ids, mask = torch.randint(50, (2, length)), torch.ones(2, length, dtype=torch.long)
    mask[1, -1] = 0
    encoder, ids, mask = encoder.to(device), ids.to(device), mask.to(device)
    stock = encoder(ids, mask).last_hidden_state[:, :-1]
    for change in (quicken_deberta, freeze_positions):
        change(encoder)
        encoder.to(device)
        torch.testing.assert_close(encoder(ids, mask).last_hidden_state[:, :-1], stock, atol=1e-4, rtol=1e-3)
    assert hasattr(encoder.encoder.layer[0].attention.self, "position_keys")


@given(st.lists(st.integers(1, 300)))
def test_batches_hold_every_input_once_within_the_budget(lengths):
    batches = list(batches_by_length([Tokens([0] * length) for length in lengths], 200))
    assert sorted(index for batch in batches for index in batch) == list(range(len(lengths)))
    assert all(len(batch) == 1 or len(batch) * max(lengths[index] for index in batch) <= 200 for batch in batches)


def test_a_model_that_runs_out_of_memory_halves_its_batches():
    class Small:
        batch_tokens, vocabulary = 1000, None

        def run(self, batches):
            batches = list(batches)
            if any(sum(len(tokens.ids) for tokens in batch) > 100 for batch in batches):
                raise MemoryError
            return [[np.array([tokens.ids[:1] for tokens in batch])] for batch in batches]

    model = Model(None, Small())
    assert [int(logits[0]) for (logits,) in model.run([Tokens([n] * 10) for n in range(90)])] == list(range(90))
    with pytest.raises(MemoryError):
        model.run([Tokens([0] * 101), Tokens([0])])


@pytest.mark.skipif(len(DEVICES) == 1, reason="There is no GPU.")
def test_a_full_gpu_gives_the_same_results_in_smaller_batches():
    model = load_model(SHIPPED / "verifier/nli-small", Runtime.from_settings(load_settings(device="cuda:0")))
    roomy = [prediction.labels for prediction in predict(model, CASES * 1000)]
    torch.cuda.empty_cache()
    total = torch.cuda.get_device_properties(0).total_memory
    torch.cuda.set_per_process_memory_fraction((torch.cuda.memory_reserved() + 100e6) / total)
    try:
        np.testing.assert_allclose([prediction.labels for prediction in predict(model, CASES * 1000)], roomy, atol=0.01)
    finally:
        torch.cuda.set_per_process_memory_fraction(1.0)
    assert model._batch_tokens < TorchBackend.batch_tokens
