"""Each model against the paper's equations, worked claim by claim."""

import pytest
import torch
from torch.testing import assert_close

from claimdesk.papers.surface.networks import COSINE_CENTRE, COSINE_SCALE, TEMPERATURE, Batch, Shape

WIDTH = 4
OWNERS = [0, 0, 0, 2]  # the second claim has no evidence


@pytest.fixture
def batch():
    torch.manual_seed(0)
    return Batch(torch.randn(3, WIDTH), torch.randn(4, WIDTH), torch.tensor(OWNERS), torch.tensor([2.0, 5, 1, 3]))


def network(kind, layers):
    return Shape(kind=kind, layers=layers, hidden=6).network(WIDTH).eval().requires_grad_(False)


def affine(layer, x):
    return layer.weight @ x + layer.bias


def through(stack, x):
    for linear, *_ in stack:
        x = affine(linear, x).clamp(min=0)
    return x


def cosine(a, b):
    return (a @ b / max(a.norm() * b.norm(), 1e-8) - COSINE_CENTRE)[None] * COSINE_SCALE


def rows_of(claim):
    return [row for row, owner in enumerate(OWNERS) if owner == claim]


@pytest.mark.parametrize("layers", [1, 2])
def test_the_verifier_follows_equations_1_to_4(batch, layers):
    model = network("plain", layers)
    assert len(model.hidden) == layers
    for claim, c in enumerate(batch.claims):
        words = [batch.sentences[row] for row in rows_of(claim) for _ in range(int(batch.lengths[row]))]
        e = sum(words, torch.zeros(WIDTH)) / max(len(words), 1)
        h = through(model.hidden, torch.cat([c, e, cosine(c, e)]))
        assert_close(model(batch).labels[claim], affine(model.label, h))


@pytest.mark.parametrize("layers", [1, 2])
def test_the_multitask_model_follows_equations_5_to_13(batch, layers):
    model = network("multitask", layers)
    for claim, c in enumerate(batch.claims):
        e = {
            r: through(model.evidence, torch.cat([batch.sentences[r], cosine(c, batch.sentences[r])]))
            for r in rows_of(claim)
        }
        average = sum(e.values(), torch.zeros(6)) / max(len(e), 1)
        assert_close(model(batch).labels[claim], affine(model.label, torch.cat([through(model.claim, c), average])))
        for row in e:
            assert_close(model(batch).utility[row], affine(model.utility, e[row]))


@pytest.mark.parametrize("layers", [1, 2])
@pytest.mark.parametrize("training", [False, True])
def test_the_gumbel_model_follows_equations_14_to_24(batch, layers, training):
    model = network("gumbel", layers).train(training)
    torch.manual_seed(1)
    noise = -torch.empty(len(OWNERS), 2).exponential_().log() * training
    torch.manual_seed(1)
    logits = model(batch)
    for claim, c in enumerate(batch.claims):
        o = {}
        for row in rows_of(claim):
            e = through(model.evidence, torch.cat([batch.sentences[row], cosine(c, batch.sentences[row])]))
            z = ((affine(model.gate, e) + noise[row]) / TEMPERATURE).softmax(0)
            o[row] = torch.outer(e, z).flatten()
            assert_close(logits.utility[row], affine(model.utility, o[row]))
        average = sum(o.values(), torch.zeros(12)) / max(len(o), 1)
        assert_close(logits.labels[claim], affine(model.label, torch.cat([through(model.claim, c), average])))
