"""Answers to chapter 11, written from the task text alone."""

import math

import numpy as np
import sympy as sp
from numpy.lib.stride_tricks import sliding_window_view

from tests.content.bank import right, wrong


def distances(X, centres):
    return np.linalg.norm(X[:, None] - centres, axis=2)


def ridge(Phi, y, penalty, on_bias=0.0):
    A = np.c_[Phi, np.ones(len(y))]
    D = np.diag(np.r_[np.ones(Phi.shape[1]), on_bias])
    theta = np.linalg.inv(A.T @ A + penalty * D) @ A.T @ y
    return theta[:-1], theta[-1]


def slide(image, kernel):
    return np.einsum("ijuv,uv->ij", sliding_window_view(image, kernel.shape), kernel)


def blocks(image, size):
    return sliding_window_view(image, (size, size))[::size, ::size]


def spread(dZ, kernel):
    return slide(np.pad(dZ, [(side - 1, side - 1) for side in kernel.shape]), kernel[::-1, ::-1])


def deltas(dH, slopes, back):
    D = np.zeros((len(dH) + 1, dH.shape[1]))
    for t in reversed(range(len(dH))):
        D[t] = (dH[t] + D[t + 1] @ back) * slopes[t]
    return D[:-1]


def sums(D, X, H):
    return X.T @ D, H[:-1].T @ D[1:], D.sum(axis=0)


@right("rbf_features")
def bells_in_loops(X, centres, width):
    return [[math.exp(-(math.dist(x, c) ** 2) / (2 * width**2)) for c in centres] for x in X]


@right("rbf_features")
def square_expanded(X, centres, width):
    squares = (X**2).sum(axis=1)[:, None] - 2 * X @ centres.T + (centres**2).sum(axis=1)
    return np.exp(-0.5 * squares / width**2)


@right("rbf_features")
def product_of_bells(X, centres, width):
    return np.exp(-(((X[:, None] - centres) / width) ** 2) / 2).prod(axis=2)


@wrong("rbf_features", says="The distance is not squared")
def distance_not_squared(X, centres, width):
    return np.exp(-distances(X, centres) / (2 * width**2))


@wrong("rbf_features", says="The width is not squared")
def width_not_squared(X, centres, width):
    return np.exp(-(distances(X, centres) ** 2) / (2 * width))


@wrong("rbf_features", says="The 2 under the squared distance is missing")
def bell_without_the_two(X, centres, width):
    return np.exp(-(distances(X, centres) ** 2) / width**2)


@wrong("rbf_features", says="The exponent is multiplied by the squared width")
def denominator_without_brackets(X, centres, width):
    return np.exp(-(distances(X, centres) ** 2) / 2 * width**2)


@wrong("rbf_features", says="The result is transposed")
def a_row_for_each_centre(X, centres, width):
    return np.exp(-(distances(centres, X) ** 2) / (2 * width**2))


@wrong("rbf_features", says="The differences are summed before they are squared")
def summed_before_squaring(X, centres, width):
    return np.exp(-((X[:, None] - centres).sum(axis=2) ** 2) / (2 * width**2))


@wrong("rbf_features", says="The exponent has the wrong sign, so the response grows with distance")
def bell_without_the_minus(X, centres, width):
    return np.exp(distances(X, centres) ** 2 / (2 * width**2))


@right("rbf_fit")
def explicit_inverse(Phi, y, lam):
    w, b = ridge(Phi, y, len(y) * lam)
    return [list(w), float(b)]


@right("rbf_fit")
def extra_rows_and_lstsq(Phi, y, lam):
    n, q = Phi.shape
    A = np.block([[Phi, np.ones((n, 1))], [np.sqrt(n * lam) * np.eye(q), np.zeros((q, 1))]])
    theta = np.linalg.lstsq(A, np.r_[y, np.zeros(q)], rcond=None)[0]
    return theta[:q], theta[q]


@right("rbf_fit")
def centred_dual_form(Phi, y, lam):
    C = Phi - Phi.mean(axis=0)
    w = C.T @ np.linalg.solve(C @ C.T + len(y) * lam * np.eye(len(y)), y - y.mean())
    return w, np.mean(y - Phi @ w)


@wrong("rbf_fit", says="The penalty is n times too weak")
def penalty_without_n(Phi, y, lam):
    return ridge(Phi, y, lam)


@wrong("rbf_fit", says="The bias is penalised too")
def bias_penalised(Phi, y, lam):
    return ridge(Phi, y, len(y) * lam, on_bias=1)


@wrong("rbf_fit", says="The bias is penalised too")
def textbook_ridge(Phi, y, lam):
    return ridge(Phi, y, lam, on_bias=1)


@wrong("rbf_fit", says="The penalty is twice or half as strong as it should be")
def penalty_halved(Phi, y, lam):
    return ridge(Phi, y, len(y) * lam / 2)


@wrong("rbf_fit", says="The penalty is left out")
def penalty_ignored(Phi, y, lam):
    theta = np.linalg.lstsq(np.c_[Phi, np.ones(len(y))], y, rcond=None)[0]
    return theta[:-1], theta[-1]


@wrong("rbf_fit", says="Only one side of the equation is divided by n")
def mean_on_one_side_only(Phi, y, lam):
    return ridge(Phi, len(y) * y, len(y) * lam)


@wrong("rbf_fit", says="This is one array")
def theta_not_unpacked(Phi, y, lam):
    return np.append(*ridge(Phi, y, len(y) * lam))


@right("conv_output_size")
def one_inside_the_floor(m, k, p, s):
    return sp.floor((m + 2 * p - k + s) / s)


@right("conv_output_size")
def size_by_floor_division(m, k, p, s):
    return (m - k + 2 * p) // s + 1


@right("conv_output_size")
def size_by_ceiling(m, k, p, s):
    return sp.ceiling((m + 2 * p - k + 1) / s)


@wrong("conv_output_size", says="The padding is added at one end only")
def padded_at_one_end(m, k, p, s):
    return sp.floor((m + p - k) / s) + 1


@wrong("conv_output_size", says="The moves are counted, but not the position where the kernel")
def moves_for_positions(m, k, p, s):
    return sp.floor((m + 2 * p - k) / s)


@wrong("conv_output_size", says="The result is not rounded down, and there is no such thing as")
def size_not_rounded(m, k, p, s):
    return (m + 2 * p - k) / s + 1


@wrong("conv_output_size", says="The starting position is added before dividing by the stride")
def one_added_before_dividing(m, k, p, s):
    return sp.floor((m + 2 * p - k + 1) / s)


@right("conv2d")
def four_loops(image, kernel):
    (m, n), (a, b) = image.shape, kernel.shape
    return [
        [
            sum(image[i + u][j + v] * kernel[u][v] for u in range(a) for v in range(b))
            for j in range(n - b + 1)
        ]
        for i in range(m - a + 1)
    ]


@right("conv2d")
def windows_and_einsum(image, kernel):
    return slide(image, kernel)


@right("conv2d")
def by_fourier_transform(image, kernel):
    Z = np.fft.ifft2(np.fft.fft2(image) * np.fft.fft2(kernel, image.shape).conj()).real
    return Z[: len(image) - len(kernel) + 1, : image.shape[1] - kernel.shape[1] + 1]


@wrong("conv2d", says="The kernel is flipped")
def kernel_flipped(image, kernel):
    return slide(image, kernel[::-1, ::-1])


@wrong("conv2d", says="The last row and column are missing")
def last_position_missed(image, kernel):
    return slide(image, kernel)[:-1, :-1]


@wrong("conv2d", says="The products are averaged")
def patch_averaged(image, kernel):
    return slide(image, kernel) / kernel.size


@wrong("conv2d", says="It works with a square kernel, but not with this one")
def kernel_assumed_square(image, kernel):
    k = len(kernel)
    return np.array(
        [
            [np.sum(image[i : i + k, j : j + k] * kernel) for j in range(image.shape[1] - k + 1)]
            for i in range(len(image) - k + 1)
        ]
    )


@wrong("conv2d", says="Patch and kernel are multiplied as matrices")
def matrix_product_with_the_patch(image, kernel):
    return (sliding_window_view(image, kernel.shape) @ kernel).sum(axis=(2, 3))


@wrong("conv2d", says="Fractions are lost")
def map_of_integers(image, kernel):
    return slide(image, kernel).astype(int)


@wrong("conv2d", says="The result is as large as the image")
def map_as_large_as_the_image(image, kernel):
    return slide(np.pad(image, [(0, side - 1) for side in kernel.shape]), kernel)


@right("max_pool")
def pooled_in_loops(image, size):
    return [
        [
            max(image[i + u][j + v] for u in range(size) for v in range(size))
            for j in range(0, image.shape[1] - size + 1, size)
        ]
        for i in range(0, len(image) - size + 1, size)
    ]


@right("max_pool")
def pooled_by_windows(image, size):
    return blocks(image, size).max(axis=(2, 3))


@right("max_pool")
def pooled_by_offsets(image, size):
    rows, columns = (side // size for side in image.shape)
    return np.max(
        [image[u::size, v::size][:rows, :columns] for u, v in np.ndindex(size, size)], axis=0
    )


@wrong("max_pool", says="A block of negative numbers gives 0")
def maximum_starts_at_zero(image, size):
    return blocks(image, size).max(axis=(2, 3), initial=0)


@wrong("max_pool", says="Each block is averaged")
def average_pooling(image, size):
    return blocks(image, size).mean(axis=(2, 3))


@wrong("max_pool", says="The blocks overlap")
def blocks_overlap(image, size):
    return sliding_window_view(image, (size, size)).max(axis=(2, 3))


@wrong("max_pool", says="Blocks that are not full are kept")
def partial_blocks_kept(image, size):
    return np.array(
        [
            [image[i : i + size, j : j + size].max() for j in range(0, image.shape[1], size)]
            for i in range(0, len(image), size)
        ]
    )


@wrong("max_pool", says="It works when the blocks fill the image, but not with rows or columns")
def reshaped_without_cropping(image, size):
    return image.reshape(len(image) // size, size, image.shape[1] // size, size).max(axis=(1, 3))


@wrong("max_pool", says="The wrong entries are grouped")
def reshaped_in_the_wrong_order(image, size):
    rows, columns = (side // size for side in image.shape)
    return (
        image[: rows * size, : columns * size].reshape(rows, columns, size, size).max(axis=(2, 3))
    )


@wrong("max_pool", says="The blocks are 2 by 2, whatever size is")
def size_always_two(image, size):
    return blocks(image, 2).max(axis=(2, 3))


@wrong("max_pool", says="Each block starts one pixel after the last")
def corner_not_multiplied_by_size(image, size):
    return sliding_window_view(image, (size, size)).max(axis=(2, 3))[
        : len(image) // size, : image.shape[1] // size
    ]


@right("conv_parameter_count")
def counted_by_output_channel(k, c_in, c_out, m):
    return c_out * (c_in * k * k + 1)


@right("conv_parameter_count")
def weights_and_then_biases(k, c_in, c_out, m):
    return k**2 * c_in * c_out + c_out + 0 * m


@wrong("conv_parameter_count", says="The biases are left out")
def no_biases(k, c_in, c_out, m):
    return k**2 * c_in * c_out


@wrong("conv_parameter_count", says="There is a bias for every kernel")
def a_bias_for_each_kernel(k, c_in, c_out, m):
    return (k**2 + 1) * c_in * c_out


@wrong("conv_parameter_count", says="There is one bias in all")
def one_bias_in_all(k, c_in, c_out, m):
    return k**2 * c_in * c_out + 1


@wrong("conv_parameter_count", says="The input channels are left out")
def input_channels_forgotten(k, c_in, c_out, m):
    return (k**2 + 1) * c_out


@wrong("conv_parameter_count", says="Every position gets its own parameters")
def counted_at_every_position(k, c_in, c_out, m):
    return (m - k + 1) ** 2 * c_out * (c_in * k**2 + 1)


@right("conv2d_backward")
def each_product_sends_back(dZ, image, kernel):
    d_image, d_kernel = np.zeros_like(image), np.zeros_like(kernel)
    for i, j, u, v in np.ndindex(*dZ.shape, *kernel.shape):
        d_image[i + u, j + v] += dZ[i, j] * kernel[u, v]
        d_kernel[u, v] += dZ[i, j] * image[i + u, j + v]
    return [d_image.tolist(), d_kernel.tolist()]


@right("conv2d_backward")
def two_more_convolutions(dZ, image, kernel):
    return spread(dZ, kernel), slide(image, dZ)


@right("conv2d_backward")
def roles_exchanged(dZ, image, kernel):
    return spread(kernel, dZ), np.tensordot(sliding_window_view(image, dZ.shape), dZ)


@wrong("conv2d_backward", says="In the image's gradient the kernel is the wrong way round")
def full_convolution_not_flipped(dZ, image, kernel):
    return spread(dZ, kernel[::-1, ::-1]), slide(image, dZ)


@wrong("conv2d_backward", says="The right values come back in the wrong order")
def gradients_swapped(dZ, image, kernel):
    return slide(image, dZ), spread(dZ, kernel)


@wrong("conv2d_backward", says="The kernel's gradient is averaged over the positions")
def kernel_gradient_averaged(dZ, image, kernel):
    return spread(dZ, kernel), slide(image, dZ) / dZ.size


@wrong("conv2d_backward", says="The kernel's gradient is flipped")
def kernel_gradient_flipped(dZ, image, kernel):
    return spread(dZ, kernel), slide(image, dZ)[::-1, ::-1]


@wrong("conv2d_backward", says="A pixel's gradient is overwritten")
def pixel_gradients_overwritten(dZ, image, kernel):
    d_image = np.zeros_like(image)
    for i, j in np.ndindex(dZ.shape):
        d_image[i : i + len(kernel), j : j + kernel.shape[1]] = dZ[i, j] * kernel
    return d_image, slide(image, dZ)


@wrong("conv2d_backward", says="The kernel's gradient is overwritten")
def kernel_gradient_overwritten(dZ, image, kernel):
    return spread(dZ, kernel), dZ[-1, -1] * image[-len(kernel) :, -kernel.shape[1] :]


@wrong("conv2d_backward", says="A gradient starts as a copy of its array")
def sums_start_from_copies(dZ, image, kernel):
    return image + spread(dZ, kernel), kernel + slide(image, dZ)


@right("elman_step")
def step_in_loops(x, h, U, W, b):
    return [math.tanh(sum(x * U[:, j]) + sum(h * W[:, j]) + b[j]) for j in range(len(b))]


@right("elman_step")
def step_on_stacked_weights(x, h, U, W, b):
    return np.tanh(np.r_[x, h, 1] @ np.vstack([U, W, b]))


@right("elman_step")
def step_on_columns(x, h, U, W, b):
    return np.tanh(U.T @ x + W.T @ h + b)


@wrong("elman_step", says="W is applied transposed")
def recurrent_weights_on_the_left(x, h, U, W, b):
    return np.tanh(x @ U + W @ h + b)


@wrong("elman_step", says="The tanh is left out")
def step_without_tanh(x, h, U, W, b):
    return x @ U + h @ W + b


@wrong("elman_step", says="The bias is left out")
def step_without_bias(x, h, U, W, b):
    return np.tanh(x @ U + h @ W)


@wrong("elman_step", says="The bias is added after the tanh")
def bias_outside_tanh(x, h, U, W, b):
    return np.tanh(x @ U + h @ W) + b


@wrong("elman_step", says="The activation is the sigmoid")
def step_with_a_sigmoid(x, h, U, W, b):
    return 1 / (1 + np.exp(-(x @ U + h @ W + b)))


@wrong("elman_step", says="The state multiplies W entry by entry")
def state_times_weights_elementwise(x, h, U, W, b):
    return np.tanh(x @ U + h * W + b)


@right("elman_backward")
def outer_products_in_a_loop(dH, X, H, W):
    dU, dW, db, delta = 0, 0, 0, np.zeros(len(W))
    for t in range(len(X) - 1, -1, -1):
        delta = (dH[t] + W @ delta) * (1 - H[t] ** 2)
        dU, db = dU + np.outer(X[t], delta), db + delta
        dW = dW + np.outer(H[t - 1] * (t > 0), delta)
    return [dU.tolist(), dW.tolist(), db.tolist()]


@right("elman_backward")
def all_deltas_first(dH, X, H, W):
    return sums(deltas(dH, 1 - H**2, W.T), X, H)


@right("elman_backward")
def each_output_sent_back_alone(dH, X, H, W):
    return sums(sum(deltas(dH * only[:, None], 1 - H**2, W.T) for only in np.eye(len(X))), X, H)


@wrong("elman_backward", says="The error goes back through W without a transpose")
def sent_back_without_a_transpose(dH, X, H, W):
    return sums(deltas(dH, 1 - H**2, W), X, H)


@wrong("elman_backward", says="Nothing comes back from later steps")
def nothing_sent_back(dH, X, H, W):
    return sums(dH * (1 - H**2), X, H)


@wrong("elman_backward", says="tanh is applied to H again")
def tanh_taken_twice(dH, X, H, W):
    return sums(deltas(dH, 1 - np.tanh(H) ** 2, W.T), X, H)


@wrong("elman_backward", says="dW pairs each error with the same step's state")
def present_state_for_the_one_before(dH, X, H, W):
    D = deltas(dH, 1 - H**2, W.T)
    return X.T @ D, H.T @ D, D.sum(axis=0)


@wrong("elman_backward", says="At the first step the previous state is taken from the end of H,")
def first_step_wraps_round(dH, X, H, W):
    D = deltas(dH, 1 - H**2, W.T)
    return X.T @ D, np.roll(H, 1, axis=0).T @ D, D.sum(axis=0)


@wrong("elman_backward", says="The first step is left out")
def first_step_skipped(dH, X, H, W):
    D = deltas(dH, 1 - H**2, W.T)
    D[0] = 0
    return sums(D, X, H)


@wrong("elman_backward", says="The steps are visited from first to last")
def walks_forwards(dH, X, H, W):
    return sums(deltas(dH[::-1], 1 - H[::-1] ** 2, W.T)[::-1], X, H)


@wrong("elman_backward", says="Your function changes its argument dH")
def carried_inside_the_argument(dH, X, H, W):
    for t in range(len(X) - 1, 0, -1):
        dH[t - 1] += dH[t] * (1 - H[t] ** 2) @ W.T
    return sums(dH * (1 - H**2), X, H)
