"""Answers to chapter 1, written from the task text alone."""

import math
import statistics

import numpy as np
import sympy as sp

from tests.content.bank import right, wrong


@right("predict")
def predict_by_loops(X, w, b):
    return [sum(x * wj for x, wj in zip(row, w, strict=True)) + b for row in X]


@right("predict")
def predict_by_einsum(X, w, b):
    return np.einsum("ij,j->i", X, w) + b


@right("predict")
def predict_with_a_ones_column(X, w, b):
    return np.append(w, b) @ np.vstack([X.T, np.ones(len(X))])


@wrong("predict", says="The bias is left out")
def predict_without_bias(X, w, b):
    return X @ w


@wrong("predict", says="Features are multiplied by weights but never summed")
def predict_elementwise(X, w, b):
    return X * w + b


@wrong("predict", says="The sum runs down the columns of X")
def predict_from_the_left(X, w, b):
    return w @ X + b


@wrong("predict", says="The bias is added once for each feature")
def predict_with_a_bias_per_feature(X, w, b):
    return (X * w + b).sum(axis=1)


@wrong("predict", says="axis of length 1")
def predict_a_column(X, w, b):
    return X @ w[:, None] + b


@wrong("predict", says="axis of length 1")
def predict_squeezed(X, w, b):
    return (X @ w[:, None] + b).squeeze()


@wrong("predict", says="Everything is combined into one number")
def predict_with_no_axis(X, w, b):
    return np.sum(X * w) + b


@wrong("predict", says="The sum runs down the columns of X")
def predict_down_the_columns(X, w, b):
    return np.sum(X * w, axis=0) + b


@wrong("predict", says="changes its argument")
def predict_in_place(X, w, b):
    X *= w
    return X.sum(axis=1) + b


@wrong("predict", says="Each prediction includes the ones before it")
def predict_with_a_running_total(X, w, b):
    total, y_hat = 0, []
    for row in X:
        total += row @ w
        y_hat.append(total + b)
    return y_hat


@wrong("predict", says="The bias is multiplied by the features")
def predict_with_the_bias_inside(X, w, b):
    return X @ (w + b)


@right("squared_loss")
def loss_by_loop(y_hat, y):
    return math.fsum((p - t) ** 2 / 2 for p, t in zip(y_hat, y, strict=True)) / len(y)


@right("squared_loss")
def loss_by_norm(y_hat, y):
    return np.linalg.norm(y - y_hat) ** 2 / (2 * y.size)


@right("squared_loss")
def loss_by_variance_and_mean(y_hat, y):
    r = y_hat - y
    return np.array((r.var() + r.mean() ** 2) / 2)


@wrong("squared_loss", says="The half is missing")
def loss_without_the_half(y_hat, y):
    return np.mean((y_hat - y) ** 2)


@wrong("squared_loss", says="The samples are summed")
def loss_summed(y_hat, y):
    return np.sum((y_hat - y) ** 2) / 2


@wrong("squared_loss", says="the mean squared error. The samples are summed")
def loss_summed_without_the_half(y_hat, y):
    return np.sum((y_hat - y) ** 2)


@wrong("squared_loss", says="There is one loss for each sample")
def loss_per_sample(y_hat, y):
    return (y_hat - y) ** 2 / 2


@wrong("squared_loss", says="are combined before they are squared, so they cancel")
def loss_squared_after_the_mean(y_hat, y):
    return np.mean(y_hat - y) ** 2 / 2


@wrong("squared_loss", says="half is applied twice, or squared along with the residual")
def loss_with_the_half_squared(y_hat, y):
    return np.mean(((y_hat - y) / 2) ** 2)


@wrong("squared_loss", says="n² times")
def loss_times_n(y_hat, y):
    return 1 / 2 * len(y) * np.sum((y_hat - y) ** 2)


@wrong("squared_loss", says="Each prediction meets every target")
def loss_of_every_pair(y_hat, y):
    return np.mean((y_hat[:, None] - y) ** 2) / 2


@wrong("squared_loss", says="changes its argument")
def loss_in_place(y_hat, y):
    y_hat -= y
    return np.mean(y_hat**2) / 2


@wrong("squared_loss", says="written **")  # shows the line, but names no cause
def loss_with_a_caret(y_hat, y):
    return np.mean((y_hat - y) ^ 2) / 2


@wrong("squared_loss", says="The square is missing, or a root undoes it")
def loss_with_an_unsquared_norm(y_hat, y):
    return np.linalg.norm(y_hat - y) / (2 * len(y))


@right("sample_nll")
def sample_in_three_terms(y, y_hat, sigma):
    return sp.log(sigma) + 0.5 * sp.log(2 * sp.pi) + 0.5 * ((y_hat - y) / sigma) ** 2


@right("sample_nll")
def sample_unsimplified(y, y_hat, sigma):
    bell = sp.exp(-((y - y_hat) ** 2) / (2 * sigma**2))
    return -sp.log(bell / sp.sqrt(2 * math.pi * sigma**2))


@wrong("sample_nll", says="The factor in front of the exponential is lost")
def sample_without_constant(y, y_hat, sigma):
    return (y - y_hat) ** 2 / (2 * sigma**2)


@wrong("sample_nll", says="The square root is lost when you take the logarithm")
def sample_without_the_root(y, y_hat, sigma):
    return sp.log(2 * sp.pi * sigma**2) + (y - y_hat) ** 2 / (2 * sigma**2)


@wrong("sample_nll", says="The logarithm of the factor in front has the wrong sign")
def sample_with_the_log_negated(y, y_hat, sigma):
    return -sp.log(2 * sp.pi * sigma**2) / 2 + (y - y_hat) ** 2 / (2 * sigma**2)


@wrong("sample_nll", says="The term from the exponent has the wrong sign")
def sample_with_the_square_negated(y, y_hat, sigma):
    return sp.log(2 * sp.pi * sigma**2) / 2 - (y - y_hat) ** 2 / (2 * sigma**2)


@wrong("sample_nll", says="The square is multiplied by the variance")
def sample_without_brackets(y, y_hat, sigma):
    return sp.log(2 * sp.pi * sigma**2) / 2 + (y - y_hat) ** 2 / 2 * sigma**2


@wrong("sample_nll", says="off by -0.91894")
def sample_without_pi(y, y_hat, sigma):
    return sp.log(sigma) + (y - y_hat) ** 2 / (2 * sigma**2)


@right("dataset_nll")
def dataset_factored(L, n, sigma):
    return n * (L / sigma**2 + sp.log(sigma * sp.sqrt(2 * sp.pi)))


@right("dataset_nll")
def dataset_as_one_log(L, n, sigma):
    return sp.log((2 * sp.pi * sigma**2) ** (n / 2)) + 2 * n * L / (2 * sigma**2)


@wrong("dataset_nll", says="The half is counted twice")
def dataset_halved_twice(L, n, sigma):
    return n * sp.log(2 * sp.pi * sigma**2) / 2 + n * L / (2 * sigma**2)


@wrong("dataset_nll", says="that is the same for every sample is counted only once")
def dataset_with_one_constant(L, n, sigma):
    return sp.log(2 * sp.pi * sigma**2) / 2 + n * L / sigma**2


@wrong("dataset_nll", says="L is a mean over the samples, and the NLL is a sum")
def dataset_with_a_summed_loss(L, n, sigma):
    return n * sp.log(2 * sp.pi * sigma**2) / 2 + L / sigma**2


@wrong("dataset_nll", says="L stands in for the sum of squares itself")
def dataset_with_the_loss_as_the_sum(L, n, sigma):
    return n * sp.log(2 * sp.pi * sigma**2) / 2 + L / (2 * sigma**2)


@wrong("dataset_nll", says="The part that is the same for every sample is left out")
def dataset_without_constant(L, n, sigma):
    return n * L / sigma**2


@right("gaussian_nll")
def nll_by_loop(y_hat, y, sigma):
    total = 0.0
    for p, t in zip(y_hat, y, strict=True):
        total += math.log(sigma * math.sqrt(math.tau)) + ((t - p) / sigma) ** 2 / 2
    return total


@right("gaussian_nll")
def nll_by_dot_product(y_hat, y, sigma):
    z = (y - y_hat) / sigma
    return (z @ z + y.size * np.log(2 * np.pi * sigma**2)) / 2


@right("gaussian_nll")
def nll_from_the_derivation(y_hat, y, sigma):
    L = np.mean((y_hat - y) ** 2) / 2
    return float(len(y) * (L / sigma**2 + sp.log(sigma * sp.sqrt(2 * sp.pi))))


@wrong("gaussian_nll", says="The samples are averaged")
def nll_averaged(y_hat, y, sigma):
    return np.mean(np.log(2 * np.pi * sigma**2) / 2 + (y - y_hat) ** 2 / (2 * sigma**2))


@wrong("gaussian_nll", says="The constant is counted once")
def nll_with_one_constant(y_hat, y, sigma):
    return np.log(2 * np.pi * sigma**2) / 2 + np.sum((y - y_hat) ** 2) / (2 * sigma**2)


@wrong("gaussian_nll", says="The constant is left out")
def nll_without_constant(y_hat, y, sigma):
    return np.sum((y - y_hat) ** 2) / (2 * sigma**2)


@wrong("gaussian_nll", says="The density underflows to 0 before its logarithm is taken")
def nll_through_the_density(y_hat, y, sigma):
    bell = np.exp(-((y - y_hat) ** 2) / (2 * sigma**2))
    return -np.sum(np.log(bell / np.sqrt(2 * np.pi * sigma**2)))


@wrong("gaussian_nll", says="A far residual costs too little")
def nll_through_a_padded_density(y_hat, y, sigma):
    bell = np.exp(-((y - y_hat) ** 2) / (2 * sigma**2))
    return -np.sum(np.log(bell / np.sqrt(2 * np.pi * sigma**2) + 1e-300))


@wrong("gaussian_nll", says="sigma is used as the variance")
def nll_with_sigma_as_variance(y_hat, y, sigma):
    return np.sum(np.log(2 * np.pi * sigma) / 2 + (y - y_hat) ** 2 / (2 * sigma))


@wrong("gaussian_nll", says="Check its root, its sign")
def nll_with_sigma_unsquared_in_the_log(y_hat, y, sigma):
    return np.sum(np.log(2 * np.pi * sigma) / 2 + (y - y_hat) ** 2 / (2 * sigma**2))


@wrong("gaussian_nll", says="The squares are multiplied by the variance")
def nll_without_brackets(y_hat, y, sigma):
    return np.sum(np.log(2 * np.pi * sigma**2) / 2 + (y - y_hat) ** 2 / 2 * sigma**2)


@wrong("gaussian_nll", says="The squared residuals are averaged, as in L")
def nll_with_the_mean_loss(y_hat, y, sigma):
    return len(y) * np.log(2 * np.pi * sigma**2) / 2 + np.mean((y - y_hat) ** 2 / 2) / sigma**2


@wrong("gaussian_nll", says="half on the squared residuals is lost, or counted twice")
def nll_halved_twice(y_hat, y, sigma):
    return len(y) * (
        np.log(2 * np.pi * sigma**2) / 2 + np.mean((y - y_hat) ** 2 / 2) / (2 * sigma**2)
    )


@wrong("gaussian_nll", says="The result has the wrong sign")
def nll_negated(y_hat, y, sigma):
    return -np.sum(np.log(2 * np.pi * sigma**2) / 2 + (y - y_hat) ** 2 / (2 * sigma**2))


@right("best_variance")
def variance_by_solving(L, n):
    v = sp.Symbol("v", positive=True)
    return sp.solve(sp.diff(n * sp.log(v) / 2 + n * L / v, v), v)[0]


@right("best_variance")
def variance_as_a_square(L, n):
    return sp.sqrt(2.0 * L) ** 2


@wrong("best_variance", says="L is not the mean squared error")
def variance_without_the_two(L, n):
    return L


@wrong("best_variance", says="This is the standard deviation")
def variance_rooted(L, n):
    return sp.sqrt(2 * L)


@wrong("best_variance", says="1/n times")
def variance_divided_again(L, n):
    return 2 * L / n


@wrong("best_variance", says="unbiased estimate of statistics, not the most likely one")
def variance_unbiased(L, n):
    return 2 * n * L / (n - 1)


@wrong("best_variance", says="The result has the wrong sign")
def variance_negative(L, n):
    return -2 * L


@right("best_sigma")
def sigma_by_loop(y_hat, y):
    return math.sqrt(statistics.fmean((p - t) ** 2 for p, t in zip(y_hat, y, strict=True)))


@right("best_sigma")
def sigma_by_norm(y_hat, y):
    return np.linalg.norm(y_hat - y) / np.sqrt(y.size)


@right("best_sigma")
def sigma_by_hypot(y_hat, y):
    r = y - y_hat
    return np.hypot(r.mean(), r.std())


@wrong("best_sigma", says="This is the variance")
def sigma_squared(y_hat, y):
    return np.mean((y_hat - y) ** 2)


@wrong("best_sigma", says="residuals are measured from their own mean, as np.std does")
def sigma_about_the_mean(y_hat, y):
    return np.std(y_hat - y)


@wrong("best_sigma", says="L is not the mean squared error")
def sigma_from_the_halved_loss(y_hat, y):
    return np.sqrt(np.mean((y_hat - y) ** 2) / 2)


@wrong("best_sigma", says="L is not the mean squared error")
def sigma_from_twice_the_mse(y_hat, y):
    return np.sqrt(2 * np.mean((y_hat - y) ** 2))


@wrong("best_sigma", says="unbiased estimate of statistics, not the most likely one")
def sigma_unbiased(y_hat, y):
    return np.sqrt(np.sum((y_hat - y) ** 2) / (len(y) - 1))


@wrong("best_sigma", says="the mean size of the residuals, which suits another noise")
def sigma_rooted_too_soon(y_hat, y):
    return np.mean(np.sqrt((y_hat - y) ** 2))


@wrong("best_sigma", says="are summed, so sigma would grow with the number of samples")
def sigma_summed(y_hat, y):
    return np.linalg.norm(y_hat - y)


@wrong("best_sigma", says="The division by n comes after the root")
def sigma_with_n_outside_the_root(y_hat, y):
    return np.linalg.norm(y_hat - y) / len(y)


@wrong("best_sigma", says="picked from a list of candidates")
def best_of_a_coarse_grid(y_hat, y):
    sigmas = np.arange(0.1, 5, 0.1)
    return sigmas[np.argmin(np.log(sigmas) + np.mean((y_hat - y) ** 2) / (2 * sigmas**2))]


@right("laplace_nll")
def laplace_in_three_terms(y, y_hat, s):
    return sp.log(2) + sp.log(s) + abs(y_hat - y) / s


@right("laplace_nll")
def laplace_by_a_root(y, y_hat, s):
    return sp.sqrt((y - y_hat) ** 2) / s - sp.log(0.5 / s)


@wrong("laplace_nll", says="absolute value is lost, so a low target would be rewarded")
def laplace_without_abs(y, y_hat, s):
    return sp.log(2 * s) + (y - y_hat) / s


@wrong("laplace_nll", says="The factor in front of the exponential is lost")
def laplace_without_constant(y, y_hat, s):
    return sp.Abs(y - y_hat) / s


@wrong("laplace_nll", says="The factor in front is not carried over whole")
def laplace_without_the_two(y, y_hat, s):
    return sp.log(s) + sp.Abs(y - y_hat) / s


@wrong("laplace_nll", says="The logarithm of the factor in front has the wrong sign")
def laplace_with_the_log_negated(y, y_hat, s):
    return sp.log(1 / (2 * s)) + sp.Abs(y - y_hat) / s


@wrong("laplace_nll", says="The factor in front is not carried over whole")
def laplace_without_brackets(y, y_hat, s):
    return -sp.log(1 / 2 * s) + sp.Abs(y - y_hat) / s


@wrong("laplace_nll", says="The term from the exponent has the wrong sign")
def laplace_with_the_distance_negated(y, y_hat, s):
    return sp.log(2 * s) - sp.Abs(y - y_hat) / s


@right("loss_grid")
def grid_by_loops(x, y, slopes, biases):
    return [[np.mean((w * x + b - y) ** 2) / 2 for b in biases] for w in slopes]


@right("loss_grid")
def grid_by_einsum(x, y, slopes, biases):
    R = np.add.outer(np.outer(slopes, x) - y, biases)
    return np.einsum("jik,jik->jk", R, R) / (2 * len(x))


@right("loss_grid")
def grid_by_moments(x, y, slopes, biases):
    R = np.outer(slopes, x) - y
    return (R.var(axis=1)[:, None] + (R.mean(axis=1)[:, None] + biases) ** 2) / 2


@wrong("loss_grid", says="The result is transposed")
def grid_by_default_meshgrid(x, y, slopes, biases):
    W, B = np.meshgrid(slopes, biases)
    return np.mean((W[..., None] * x + B[..., None] - y) ** 2, axis=2) / 2


@wrong("loss_grid", says="The half is missing")
def grid_without_the_half(x, y, slopes, biases):
    return [[np.mean((w * x + b - y) ** 2) for b in biases] for w in slopes]


@wrong("loss_grid", says="The samples are summed")
def grid_summed(x, y, slopes, biases):
    return [[np.sum((w * x + b - y) ** 2) / 2 for b in biases] for w in slopes]


@wrong("loss_grid", says="The bias enters with the wrong sign")
def grid_without_brackets(x, y, slopes, biases):
    return [[np.mean((y - w * x + b) ** 2) / 2 for b in biases] for w in slopes]


@wrong("loss_grid", says="Each prediction meets every target")
def grid_of_every_pair(x, y, slopes, biases):
    return [[np.mean((w * x[:, None] + b - y) ** 2) / 2 for b in biases] for w in slopes]


@wrong("loss_grid", says="The samples still have an axis")
def grid_over_the_wrong_axis(x, y, slopes, biases):
    return np.mean((slopes[:, None, None] * x + biases[:, None] - y) ** 2, axis=0) / 2


@wrong("loss_grid", says="The sum is divided by the number of slopes, not of samples")
def grid_divided_by_the_slopes(x, y, slopes, biases):
    R = slopes[:, None, None] * x + biases[:, None] - y
    return np.sum(R**2, axis=2) / (2 * len(R))


@wrong("loss_grid", says="Every row holds the last slope's losses")
def grid_of_shared_rows(x, y, slopes, biases):
    table = [[0.0] * len(biases)] * len(slopes)
    for j, w in enumerate(slopes):
        for k, b in enumerate(biases):
            table[j][k] = np.mean((w * x + b - y) ** 2) / 2
    return table


@wrong("loss_grid", says="The table is flattened")
def grid_flattened(x, y, slopes, biases):
    return [np.mean((w * x + b - y) ** 2) / 2 for w in slopes for b in biases]


@wrong("loss_grid", says="do not fit together")
def grid_with_x_as_a_matrix(x, y, slopes, biases):
    return [[np.mean((x @ np.array([w]) + b - y) ** 2) / 2 for b in biases] for w in slopes]
