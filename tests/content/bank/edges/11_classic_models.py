import numpy as np
import sympy as sp
from numpy.lib.stride_tricks import sliding_window_view as windows

from tests.content.bank import equivalent, right, wrong

equivalent(
    "elman_backward",
    "deltas, returning = (np.ones(H.shape), np.zeros(len(W)))",
    because="Every row is written before it is read.",
)


@right("conv_output_size")
def by_ceiling(m, k, p, s):
    return sp.ceiling((m + 2 * p - k + 1) / s)


@right("conv_output_size")
def by_floor_division(m, k, p, s):
    return (m - k + 2 * p + s) // s


@right("conv2d")
def four_loops(image, kernel):
    Z = np.zeros(np.subtract(image.shape, kernel.shape) + 1)
    for i, j, u, v in np.ndindex(*Z.shape, *kernel.shape):
        Z[i, j] += image[i + u, j + v] * kernel[u, v]
    return Z


@right("conv2d_backward")
def product_by_product(dZ, image, kernel):
    d_image, d_kernel = np.zeros_like(image), np.zeros_like(kernel)
    for i, j, u, v in np.ndindex(*dZ.shape, *kernel.shape):
        d_image[i + u, j + v] += dZ[i, j] * kernel[u, v]
        d_kernel[u, v] += dZ[i, j] * image[i + u, j + v]
    return d_image, d_kernel


@wrong("conv2d", says="height is used for its width")
def height_for_width(image, kernel):
    return four_loops(image, kernel[:, : len(kernel)])


def _block_maxima(image, size):
    rows, columns = np.array(image.shape) // size
    return image[: rows * size, : columns * size].reshape(rows, size, columns, size).max((1, 3))


@wrong("max_pool", says="ends at -0")
def cropped_to_minus_zero(image, size):
    rows, columns = np.array(image.shape) % size
    return _block_maxima(image[:-rows, :-columns], size)


def _both_gradients(dZ, image, kernel):
    padded = np.pad(dZ, [(side - 1, side - 1) for side in kernel.shape])
    d_image = np.tensordot(windows(padded, kernel.shape), np.flip(kernel))
    return d_image, np.tensordot(dZ, windows(image, kernel.shape))


@wrong("conv2d_backward", says="Fractions are lost")
def gradients_in_integers(dZ, image, kernel):
    return tuple(part.astype(int) for part in _both_gradients(dZ, image, kernel))


def _swept(dH, slopes, W, limit=np.inf):
    deltas, delta = np.zeros(dH.shape), np.zeros(len(W))
    for t in reversed(range(len(dH))):
        deltas[t] = (dH[t] + delta @ W.T) * slopes[t]
        delta = np.clip(deltas[t], -limit, limit)
    return deltas


def _summed(deltas, X, H):
    return X.T @ deltas, H[:-1].T @ deltas[1:], deltas.sum(axis=0)


@wrong("elman_backward", says="One small change")
def truncated_to_five_steps(dH, X, H, W):
    deltas = _swept(dH, 1 - H**2, W)
    deltas[:-5] = 0
    return _summed(deltas, X, H)


@wrong("elman_backward", says="One small change")
def carried_error_clipped(dH, X, H, W):
    return _summed(_swept(dH, 1 - H**2, W, limit=5), X, H)


@wrong("conv2d_backward", says="works with a square kernel")
def padded_by_the_height(dZ, image, kernel):
    d_image = np.tensordot(windows(np.pad(dZ, len(kernel) - 1), kernel.shape), np.flip(kernel))
    return d_image, np.tensordot(dZ, windows(image, kernel.shape))
