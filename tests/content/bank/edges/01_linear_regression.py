import numpy as np

from tests.content.bank import wrong


@wrong("gaussian_nll", says="underflows")
def log_of_density(y_hat, y, sigma, epsilon=0):
    p = np.exp(-((y - y_hat) ** 2) / (2 * sigma**2)) / np.sqrt(2 * np.pi * sigma**2)
    return -np.log(p + epsilon).sum()


@wrong("gaussian_nll", says="small number added")
def with_epsilon(y_hat, y, sigma):
    return log_of_density(y_hat, y, sigma, 1e-12)


@wrong("loss_grid", says="combined into one number")
def mean_with_no_axis(x, y, slopes, biases):
    return np.mean((slopes[:, None, None] * x + biases[:, None] - y) ** 2) / 2


@wrong("gaussian_nll", says="one value for each sample")
def never_summed(y_hat, y, sigma):
    return np.log(2 * np.pi * sigma**2) / 2 + (y - y_hat) ** 2 / (2 * sigma**2)


@wrong("gaussian_nll", says="both marked places")
def residual_not_squared(y_hat, y, sigma):
    return np.sum(np.log(2 * np.pi * sigma**2) / 2 + np.abs(y - y_hat) / (2 * sigma))


@wrong("gaussian_nll", says="One small change")
def variance_padded(y_hat, y, sigma):
    return np.sum(never_summed(y_hat, y, np.sqrt(sigma**2 + 1e-12)))


@wrong("best_sigma", says="small number added")
def epsilon_under_the_root(y_hat, y):
    return np.sqrt(np.mean((y_hat - y) ** 2) + 1e-8)


@wrong("predict", says=None)
def features_made_whole(X, w, b):
    return X.astype(int) @ w + b


@wrong("squared_loss", says="rounded")
def rounded_to_six_places(y_hat, y):
    return round(np.mean((y_hat - y) ** 2) / 2, 6)


@wrong("gaussian_nll", says="power n")
def constant_raised_to_the_n(y_hat, y, sigma):
    constant = np.log(np.sqrt(2 * np.pi * sigma**2) ** len(y))
    return constant + np.sum((y - y_hat) ** 2) / (2 * sigma**2)


@wrong("loss_grid", says=None)
def slopes_rebuilt_from_their_ends(x, y, slopes, biases):
    slopes = np.linspace(slopes.min(), slopes.max(), len(slopes))
    return np.array([[np.mean((w * x + b - y) ** 2) / 2 for b in biases] for w in slopes])
