"""The NumPy reference answers give PyTorch's values, and its gradients by autograd."""

import numpy as np
import pytest

from course_lib.checks.judging import exercises
from tests import harness

pytestmark = pytest.mark.pytorch


@pytest.fixture
def torch():
    import torch

    return torch


@pytest.fixture(params=range(3))
def rng(request):
    return np.random.default_rng(request.param)


def ours(name):
    return harness.exercises(exercises.named(name).chapter)[name].reference


def assert_same(tensor, array):
    assert tensor.shape == np.shape(array)
    np.testing.assert_allclose(tensor.detach().numpy(), array, rtol=1e-10, atol=1e-12)


@pytest.fixture
def agree(torch):
    def agree(function, inputs, value, grad, gradients):
        leaves = [torch.tensor(each, requires_grad=True) for each in inputs]
        result = function(*leaves)
        assert_same(result, value)
        result.backward(torch.tensor(grad))
        for leaf, gradient in zip(leaves, gradients, strict=True):
            assert_same(leaf.grad, gradient)

    return agree


def test_dense_layer(torch, agree, rng):
    X, W, b, dZ = (rng.normal(size=shape) for shape in [(5, 4), (4, 3), 3, (5, 3)])
    Z = np.column_stack([ours("predict")(X, w, bias) for w, bias in zip(W.T, b)])
    gradients = ours("dense_backward")(dZ, X, W)
    agree(lambda X, W, b: torch.nn.functional.linear(X, W.T, b), [X, W, b], Z, dZ, gradients)


@pytest.mark.parametrize("scale", [1, 1e3])
def test_cross_entropy(torch, agree, rng, scale):
    Z, labels = scale * rng.normal(size=(6, 4)), rng.integers(4, size=6)
    loss, dZ = ours("cross_entropy")(Z, labels), ours("cross_entropy_grad")(Z, labels)
    agree(lambda Z: torch.nn.CrossEntropyLoss()(Z, torch.tensor(labels)), [Z], loss, 1.0, [dZ])


def test_convolution(torch, agree, rng):
    def theirs(image, kernel):
        return torch.nn.functional.conv2d(image[None], kernel[None, None])[0]

    *inputs, dZ = (rng.normal(size=shape) for shape in [(7, 6), (3, 2), (5, 5)])
    agree(theirs, inputs, ours("conv2d")(*inputs), dZ, ours("conv2d_backward")(dZ, *inputs))


@pytest.mark.parametrize(("beta1", "beta2", "eps"), [(0.9, 0.999, 1e-8), (0.5, 0.8, 0.1)])
def test_adam(torch, rng, beta1, beta2, eps):
    w, m, v = rng.normal(size=(3, 2)), np.zeros((3, 2)), np.zeros((3, 2))
    theirs = torch.tensor(w, requires_grad=True)
    optimiser = torch.optim.Adam([theirs], 0.1, (beta1, beta2), eps)
    for t, grad in enumerate(rng.normal(size=(20, 3, 2)), start=1):
        w, m, v = ours("adam_step")(w, m, v, grad, t, 0.1, beta1, beta2, eps)
        theirs.grad = torch.tensor(grad)
        optimiser.step()
        assert_same(theirs, w)


@pytest.mark.parametrize("shape", [(4, 5), (2, 3, 5)])
def test_layer_normalisation(torch, agree, rng, shape):
    def theirs(X, gamma, beta):
        return torch.nn.functional.layer_norm(X, [5], gamma, beta)

    *inputs, grad = (rng.normal(size=each) for each in [shape, 5, 5, shape])
    gradients = ours("layer_norm_backward")(grad, *inputs)
    agree(theirs, inputs, ours("layer_norm")(*inputs), grad, gradients)


@pytest.mark.parametrize("mask", [np.ones((4, 6), bool), np.tri(4, 6, dtype=bool)])
@pytest.mark.parametrize("stack", [(), (2, 3)])
def test_attention(torch, agree, rng, stack, mask):
    def theirs(Q, K, V):
        return torch.nn.functional.scaled_dot_product_attention(Q, K, V, torch.tensor(mask))

    *inputs, grad = (rng.normal(size=stack + each) for each in [(4, 5), (6, 5), (6, 7), (4, 7)])
    gradients = ours("attention_backward")(grad, *inputs, mask)
    agree(theirs, inputs, ours("attention")(*inputs, mask), grad, gradients)
