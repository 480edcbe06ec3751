"""The numbers that chapter 14's prose quotes, and its folded answers."""

import copy

import numpy as np
import pytest

from tests import harness


@pytest.fixture(scope="module")
def names():
    return harness.solved_run("14_pytorch").names


@pytest.fixture
def torch(names):
    names["torch"].manual_seed(0)
    return names["torch"]


def test_gradient_doubles_and_triples(names):
    assert names["first_backward"] == pytest.approx([1.86, 3.71, 5.57], abs=0.01)


def test_uncleared_descent_starts_faster_and_never_settles(names):
    cleared, uncleared = names["clear_or_not"]
    assert uncleared[3] < cleared[3]
    assert cleared[-1] < 1e-3 and max(uncleared[-10:]) > uncleared[0] / 2


def test_never_clearing_is_a_momentum_of_one(torch):
    def end(momentum, clears):
        w = torch.tensor([1.0, -2.0], requires_grad=True)
        optimiser = torch.optim.SGD([w], lr=0.05, momentum=momentum)
        for _ in range(20):
            if clears:
                optimiser.zero_grad()
            w.cos().sum().backward()
            optimiser.step()
        return w.tolist()

    assert end(1, clears=True) == pytest.approx(end(0, clears=False))
    assert end(0, clears=True) != pytest.approx(end(0, clears=False))


def test_ported_weights_compute_xor_to_seven_digits(names):
    ours, theirs = names["xor_again"]
    assert ours.round().tolist() == [0, 1, 1, 0]
    assert 0 < abs(ours - theirs).max() < 5e-7


def test_floor_for_ten_classes(names, torch):
    loss = names["F"].cross_entropy(torch.eye(10), torch.arange(10)).item()
    assert loss == pytest.approx(float(names["double_softmax_floor"](10)))
    assert round(loss, 2) == 1.46


def test_silent_faults(names):
    runs = names["explore_faults"]
    correct, twice, uncleared = runs[0.3].values()
    assert correct[0][-1] < 0.35 and correct[1] > twice[1] > 0.4 > uncleared[1]
    assert all(min(run["softmax twice"][0]) > 1.46 for run in runs.values())
    assert max(runs[0.01], key=lambda fault: runs[0.01][fault][1]) == "never cleared"


def test_penguins_need_standardising(names):
    accuracy = names["classify_penguins"]
    assert accuracy["as read"] < 0.55 and accuracy["standardised"] > 0.95


def test_folder_is_read_with_a_class_for_each_subfolder(names):
    dataset, classes = names["read_a_folder"]
    assert classes == ["seven", "three"] and dataset.tensors[1].tolist() == [0] * 4 + [1] * 4
    assert dataset.tensors[0].shape == (8, 3, 32, 32)


def test_saved_weights_read_the_digits(names):
    history, before, after = names["train_on_digits"]
    assert before < 0.2 and after == pytest.approx(0.96, abs=0.015)
    assert history[0][0] > 2 * history[0][1]


def test_libraries_differ_only_by_rounding(names):
    gaps = names["compare_libraries"]
    assert len(gaps) == 6 and np.concatenate(list(gaps.values())).max() < 1e-13


def test_state_dict_moves_with_the_model(torch):
    model = torch.nn.Linear(2, 1)
    best, kept = model.state_dict(), copy.deepcopy(model.state_dict())
    model(torch.ones(2)).backward()
    torch.optim.SGD(model.parameters(), lr=1).step()
    assert torch.equal(best["weight"], model.weight)
    assert not torch.equal(kept["weight"], model.weight)


def test_broadcast_targets_teach_the_mean(torch):
    X, model = torch.randn(20, 1), torch.nn.Linear(1, 1)
    y, optimiser = 3 * X[:, 0] + 1, torch.optim.SGD(model.parameters(), lr=0.2)
    with pytest.warns(UserWarning, match="broadcasting"):
        for _ in range(100):
            optimiser.zero_grad()
            torch.nn.functional.mse_loss(model(X), y).backward()
            optimiser.step()
    assert torch.allclose(model(X), y.mean(), atol=1e-3)


@pytest.mark.parametrize("normalises", [False, True])
def test_four_quarters_make_the_whole_gradient_unless_batches_are_normalised(torch, normalises):
    nn, X, labels = torch.nn, torch.randn(128, 3), torch.randint(2, (128,))
    model = nn.Sequential(nn.Linear(3, 2), nn.BatchNorm1d(2) if normalises else nn.Identity())

    def gradient(pieces):
        model.zero_grad()
        for part, wanted in zip(X.chunk(pieces), labels.chunk(pieces)):
            (nn.functional.cross_entropy(model(part), wanted) / pieces).backward()
        return model[0].weight.grad

    assert torch.allclose(gradient(1), gradient(4), atol=1e-6) != normalises
