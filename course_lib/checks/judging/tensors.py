"""PyTorch's tensors in a check. This never imports PyTorch: whoever made a tensor already has."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from course_lib.i18n import _


def is_tensor(value: Any) -> bool:
    return isinstance(value, getattr(sys.modules.get("torch"), "Tensor", ()))


def cloned(tensor: Any) -> Any:
    """A copy that shares neither memory nor a graph."""
    twin = tensor.detach().clone().requires_grad_(tensor.requires_grad)
    if tensor.is_leaf and tensor.grad is not None:
        twin.grad = tensor.grad.detach().clone()
    return twin


def as_arrays(value: Any) -> Any:
    """The value, with a NumPy array in the place of each tensor."""
    if type(value) in (list, tuple) and "torch" in sys.modules:
        return type(value)(map(as_arrays, value))
    return value.numpy(force=True) if is_tensor(value) else value


def described(value: Any) -> str | None:
    """A line for those of PyTorch's objects whose own text is an address, or a page long."""
    torch = sys.modules.get("torch")
    if torch and isinstance(value, torch.utils.data.DataLoader):
        message = _("a DataLoader of {count} samples, in batches of {size}")
        message = message.format(count=len(value.dataset), size=value.batch_size)
        return f"{message}\n{described(value.dataset) or ''}".rstrip()
    if torch and isinstance(value, torch.utils.data.TensorDataset):
        return "\n".join(map(repr, value.tensors))
    if torch and isinstance(value, torch.optim.Optimizer):
        return f"{type(value).__name__}(lr={value.defaults.get('lr')})"
    return None


@contextmanager
def standard_settings() -> Iterator[None]:
    """A seed, a default type or a switch that the notebook has set must not change a verdict."""
    torch = sys.modules.get("torch")
    if torch is None:
        yield
        return
    dtype, threads = torch.get_default_dtype(), torch.get_num_threads()
    with torch.random.fork_rng(devices=[]), torch.enable_grad():
        torch.default_generator.manual_seed(0)
        torch.set_default_dtype(torch.float32)
        torch.set_num_threads(1)  # The time limit counts every thread's time.
        try:
            yield
        finally:
            torch.set_default_dtype(dtype)
            torch.set_num_threads(threads)
