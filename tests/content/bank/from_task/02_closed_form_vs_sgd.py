"""Answers to chapter 2, written from the task text alone."""

import numpy as np
import sympy as sp

from tests.content.bank import right, wrong


def with_ones(X):
    return np.column_stack([X, np.ones(len(X))])


def gradients(X, y, w, b):
    r = X @ w + b - y
    return X.T @ r / len(y), r.mean()


@right("sample_partials")
def partials_expanded(x, y, w, b):
    return w * x**2 + b * x - x * y, b - y + w * x


@right("sample_partials")
def partials_by_sympy_in_a_list(x, y, w, b):
    loss = (y - w * x - b) ** 2 / 2
    return [sp.diff(loss, w), sp.diff(loss, b)]


@right("sample_partials")
def partials_with_a_float_half(x, y, w, b):
    loss = 0.5 * (w * x + b - y) ** 2
    return loss.diff(w), loss.diff(b)


@wrong("sample_partials", says="wrong order")
def partials_swapped(x, y, w, b):
    return w * x + b - y, x * (w * x + b - y)


@wrong("sample_partials", says="twice as large")
def partials_without_the_half(x, y, w, b):
    return 2 * x * (w * x + b - y), 2 * (w * x + b - y)


@wrong("sample_partials", says="wrong sign")
def partials_of_target_minus_prediction(x, y, w, b):
    return x * (y - w * x - b), y - w * x - b


@wrong("sample_partials", says="second factor is missing")
def partials_without_the_inner_derivative(x, y, w, b):
    return w * x + b - y, w * x + b - y


@wrong("sample_partials", says="rate that is not w")
def partial_for_the_input(x, y, w, b):
    return w * (w * x + b - y), w * x + b - y


@wrong("sample_partials", says="applies to b too")
def bias_partial_is_one(x, y, w, b):
    return x * (w * x + b - y), 1


@right("weight_gradient")
def transposed_row_of_residuals(X, r):
    return (r.T * X).T * sp.Rational(1, X.rows)


@right("weight_gradient")
def column_of_sums(X, r):
    return sp.Matrix([sum(X[i, j] * r[i] for i in range(X.rows)) / X.rows for j in range(X.cols)])


@right("weight_gradient")
def float_reciprocal_first(X, r):
    return (1 / X.rows) * X.T @ r


@wrong("weight_gradient", says="samples are summed")
def summed_pulls(X, r):
    return X.T @ r


@wrong("weight_gradient", says="is transposed")
def pulls_as_a_row(X, r):
    return r.T @ X / X.rows


@wrong("weight_gradient", says="number of features")
def pulls_over_the_features(X, r):
    return X.T @ r / X.cols


@wrong("weight_gradient", says="1/2 times")
def pulls_with_the_half_kept(X, r):
    return X.T @ r / (2 * X.rows)


@wrong("weight_gradient", says="along a row")
def pulls_untransposed(X, r):
    return X @ r / X.rows


@right("linear_gradients")
def gradients_by_loops(X, y, w, b):
    n, d = X.shape
    dw, db = [0.0] * d, 0.0
    for i in range(n):
        r = sum(X[i][j] * w[j] for j in range(d)) + b - y[i]
        db += r / n
        for j in range(d):
            dw[j] += X[i][j] * r / n
    return [dw, db]


@right("linear_gradients")
def gradients_by_einsum(X, y, w, b):
    r = np.einsum("ij,j->i", X, w) + b - y
    return np.einsum("ij,i->j", X, r) / len(y), np.array(np.average(r))


@right("linear_gradients")
def gradients_with_the_bias_folded(X, y, w, b):
    A = with_ones(X)
    g = (A.T @ A @ np.append(w, b) - A.T @ y) / len(A)
    return g[:-1], g[-1]


@wrong("linear_gradients", says="samples are summed")
def gradients_summed(X, y, w, b):
    r = X @ w + b - y
    return X.T @ r, r.sum()


@wrong("linear_gradients", says="db sums")
def only_db_summed(X, y, w, b):
    r = X @ w + b - y
    return X.T @ r / len(y), r.sum()


@wrong("linear_gradients", says="1/n times")
def db_averaged_twice(X, y, w, b):
    r = X @ w + b - y
    return X.T @ r / len(y), r.mean() / len(y)


@wrong("linear_gradients", says="wrong sign")
def gradients_downhill(X, y, w, b):
    r = y - (X @ w + b)
    return X.T @ r / len(y), r.mean()


@wrong("linear_gradients", says="bias is left out")
def residuals_without_bias(X, y, w, b):
    r = X @ w - y
    return X.T @ r / len(y), r.mean()


@wrong("linear_gradients", says="along a row")
def dw_untransposed(X, y, w, b):
    r = X @ w + b - y
    return X @ r / len(y), r.mean()


@wrong("linear_gradients", says="number of features")
def gradients_over_len_w(X, y, w, b):
    r = X @ w + b - y
    return X.T @ r / len(w), r.sum() / len(w)


@wrong("linear_gradients", says="one entry for each sample")
def db_for_each_sample(X, y, w, b):
    r = X @ w + b - y
    return X.T @ r / len(y), r / len(y)


@wrong("linear_gradients", says="averaged apart")
def mean_input_times_mean_residual(X, y, w, b):
    r = X @ w + b - y
    return X.mean(axis=0) * r.mean(), r.mean()


@wrong("linear_gradients", says="over the features too")
def dw_averaged_over_everything(X, y, w, b):
    r = X @ w + b - y
    return np.mean(X * r[:, None]), r.mean()


@right("normal_equation")
def elimination_by_loops(X, y):
    rows = [[*row, 1.0, target] for row, target in zip(X, y)]
    k = len(rows[0]) - 1
    M = [[sum(row[i] * row[j] for row in rows) for j in range(k + 1)] for i in range(k)]
    for i in range(k):
        M[i] = [entry / M[i][i] for entry in M[i]]
        for other in set(range(k)) - {i}:
            M[other] = [p - M[other][i] * q for p, q in zip(M[other], M[i])]
    return [[row[-1] for row in M[:-1]], M[-1][-1]]


@right("normal_equation")
def least_squares_with_ones_first(X, y):
    theta = np.linalg.lstsq(np.insert(X, 0, 1, axis=1), y, rcond=None)[0]
    return theta[1:], theta[0]


@right("normal_equation")
def centred_then_inverted(X, y):
    C = X - X.mean(axis=0)
    w = np.linalg.inv(C.T @ C) @ C.T @ (y - y.mean())
    return w, float(y.mean() - X.mean(axis=0) @ w)


@right("normal_equation")
def pseudo_inverse_of_the_product(X, y):
    A = with_ones(X)
    *w, b = np.linalg.pinv(A.T @ A) @ A.T @ y
    return w, b


@wrong("normal_equation", says="fitted with no bias")
def line_through_the_origin(X, y):
    return np.linalg.solve(X.T @ X, X.T @ y), 0.0


@wrong("normal_equation", says="fitted with no bias")
def bias_fitted_afterwards(X, y):
    w = np.linalg.solve(X.T @ X, X.T @ y)
    return w, np.mean(y - X @ w)


@wrong("normal_equation", says="wrong end")
def ones_first_and_bias_last(X, y):
    A = np.c_[np.ones(len(X)), X]
    theta = np.linalg.solve(A.T @ A, A.T @ y)
    return theta[:-1], theta[-1]


@wrong("normal_equation", says="one array")
def theta_left_whole(X, y):
    A = with_ones(X)
    return np.linalg.solve(A.T @ A, A.T @ y)


@wrong("normal_equation", says="axis of length 1")
def bias_as_a_slice(X, y):
    A = with_ones(X)
    theta = np.linalg.solve(A.T @ A, A.T @ y)
    return theta[:-1], theta[-1:]


@wrong("normal_equation", says="inverted by itself")
def reciprocal_for_inverse(X, y):
    A = with_ones(X)
    theta = (A.T @ A) ** -1 @ A.T @ y
    return theta[:-1], theta[-1]


@wrong("normal_equation", says="added to the matrix")
def ridge_for_safety(X, y):
    A = with_ones(X)
    theta = np.linalg.solve(A.T @ A + 1e-6 * np.eye(A.shape[1]), A.T @ y)
    return theta[:-1], theta[-1]


@wrong("normal_equation", says="only when A is square")
def solved_as_if_square(X, y):
    theta = np.linalg.solve(with_ones(X), y)
    return theta[:-1], theta[-1]


@wrong("normal_equation", says="mean target")
def centred_with_mean_as_bias(X, y):
    C = X - X.mean(axis=0)
    return np.linalg.solve(C.T @ C, C.T @ y), y.mean()


@right("gradient_descent")
def path_as_lists(grad, start, lr, max_steps, tol):
    path = [list(start)]
    while len(path) <= max_steps:
        g = grad(np.array(path[-1]))
        if sum(part**2 for part in g) ** 0.5 <= tol:
            break
        path.append([x - lr * part for x, part in zip(path[-1], g)])
    return path


@right("gradient_descent")
def path_preallocated(grad, start, lr, max_steps, tol):
    path = np.empty((max_steps + 1, len(start)))
    path[0] = start
    k = 0
    while np.linalg.norm(grad(path[k])) > tol and k < max_steps:
        path[k + 1] = path[k] - lr * grad(path[k])
        k += 1
    return path[: k + 1]


@right("gradient_descent")
def path_stacked_from_a_moving_copy(grad, start, lr, max_steps, tol):
    x, path = start.copy(), start[None]
    for _ in range(max_steps):
        g = grad(x)
        if g @ g <= tol**2:
            break
        x -= lr * g
        path = np.vstack([path, x])
    return path


@wrong("gradient_descent", says="already stored")
def path_of_one_moving_array(grad, start, lr, max_steps, tol):
    x = start.copy()
    path = [x]
    for _ in range(max_steps):
        if np.linalg.norm(grad(x)) <= tol:
            break
        x -= lr * grad(x)
        path.append(x)
    return np.array(path)


@wrong("gradient_descent", says="already stored")
def path_aliased_after_the_start(grad, start, lr, max_steps, tol):
    x, path = start.copy(), [start]
    for _ in range(max_steps):
        if np.linalg.norm(grad(x)) <= tol:
            break
        x -= lr * grad(x)
        path.append(x)
    return np.array(path)


@wrong("gradient_descent", says="leaves out the start")
def path_without_start(grad, start, lr, max_steps, tol):
    x, path = start, []
    for _ in range(max_steps):
        if np.linalg.norm(grad(x)) <= tol:
            break
        x = x - lr * grad(x)
        path.append(x)
    return np.array(path)


@wrong("gradient_descent", says="uphill")
def path_uphill(grad, start, lr, max_steps, tol):
    x, path = start, [start]
    for _ in range(max_steps):
        if np.linalg.norm(grad(x)) <= tol:
            break
        x = x + lr * grad(x)
        path.append(x)
    return np.array(path)


@wrong("gradient_descent", says="exactly tol")
def stops_strictly_below_tol(grad, start, lr, max_steps, tol):
    x, path = start, [start]
    for _ in range(max_steps):
        if np.linalg.norm(grad(x)) < tol:
            break
        x = x - lr * grad(x)
        path.append(x)
    return np.array(path)


@wrong("gradient_descent", says="squared length")
def stops_on_squared_length(grad, start, lr, max_steps, tol):
    x, path = start, [start]
    for _ in range(max_steps):
        if np.sum(grad(x) ** 2) <= tol:
            break
        x = x - lr * grad(x)
        path.append(x)
    return np.array(path)


@wrong("gradient_descent", says="entry by entry")
def stops_on_largest_part(grad, start, lr, max_steps, tol):
    x, path = start, [start]
    for _ in range(max_steps):
        if np.all(np.abs(grad(x)) <= tol):
            break
        x = x - lr * grad(x)
        path.append(x)
    return np.array(path)


@wrong("gradient_descent", says="length of the step")
def stops_on_short_step(grad, start, lr, max_steps, tol):
    x, path = start, [start]
    for _ in range(max_steps):
        if np.linalg.norm(lr * grad(x)) <= tol:
            break
        x = x - lr * grad(x)
        path.append(x)
    return np.array(path)


@wrong("gradient_descent", says="length of the point")
def stops_near_the_origin(grad, start, lr, max_steps, tol):
    x, path = start, [start]
    for _ in range(max_steps):
        if np.linalg.norm(x) <= tol:
            break
        x = x - lr * grad(x)
        path.append(x)
    return np.array(path)


@wrong("gradient_descent", says="one step more than max_steps")
def one_step_too_many(grad, start, lr, max_steps, tol):
    x, path = start, [start]
    for _ in range(max_steps + 1):
        if np.linalg.norm(grad(x)) <= tol:
            break
        x = x - lr * grad(x)
        path.append(x)
    return np.array(path)


@wrong("gradient_descent", says="worked out once")
def gradient_of_the_start_throughout(grad, start, lr, max_steps, tol):
    x, path = start, [start]
    for _ in range(max_steps):
        if np.linalg.norm(grad(x)) <= tol:
            break
        x = x - lr * grad(start)
        path.append(x)
    return np.array(path)


@wrong("gradient_descent", says="Only the last point")
def last_point_only(grad, start, lr, max_steps, tol):
    x, path = start, [start]
    for _ in range(max_steps):
        if np.linalg.norm(grad(x)) <= tol:
            break
        x = x - lr * grad(x)
        path.append(x)
    return path[-1]


@wrong("gradient_descent", says="Test before you step")
def stops_after_the_step(grad, start, lr, max_steps, tol):
    path = [start]
    for _ in range(max_steps):
        g = grad(path[-1])
        path.append(path[-1] - lr * g)
        if np.linalg.norm(g) <= tol:
            break
    return np.array(path)


@right("largest_rate")
def two_over_the_curvature(a, c):
    x = sp.Symbol("x")
    return 2 / sp.diff(a * (x - c) ** 2, x, 2)


@right("largest_rate")
def rate_solved_for(a, c):
    eta = sp.Symbol("eta")
    return sp.solve(sp.Eq(1 - 2 * a * eta, -1), eta)[0]


@right("largest_rate")
def rate_as_a_float_power(a, c):
    return a**-1.0


@wrong("largest_rate", says="in one step")
def rate_that_lands_at_once(a, c):
    return 1 / (2 * a)


@wrong("largest_rate", says="half of f")
def curvature_taken_as_a(a, c):
    return 2 / a


@wrong("largest_rate", says="steeper parabola")
def rate_upside_down(a, c):
    return a


@wrong("largest_rate", says="1/c times")
def rate_that_depends_on_c(a, c):
    return 1 / (a * c)


@right("minibatches")
def dealt_by_loops(n, batch_size, rng):
    left, batches = list(range(n)), []
    while left:
        size = min(batch_size, len(left))
        batches.append([left.pop(rng.integers(len(left))) for _ in range(size)])
    return batches


@right("minibatches")
def split_at_the_multiples(n, batch_size, rng):
    return np.split(np.argsort(rng.random(n)), np.arange(batch_size, n, batch_size))


@right("minibatches")
def chosen_without_replacement(n, batch_size, rng):
    order = rng.choice(n, n, replace=False).astype(np.int32)[::-1]
    return tuple(order[k * batch_size : (k + 1) * batch_size] for k in range(-(-n // batch_size)))


@right("minibatches")
def shuffled_by_a_child_generator(n, batch_size, rng):
    order = np.arange(n)
    np.random.default_rng(rng.integers(2**62)).shuffle(order)
    return [order[i : i + batch_size] for i in range(0, n, batch_size)]


@wrong("minibatches", says="whatever rng is")
def never_shuffled(n, batch_size, rng):
    order = np.arange(n)
    rng.permutation(order)
    return [order[i : i + batch_size] for i in range(0, n, batch_size)]


@wrong("minibatches", says="appear twice")
def drawn_with_replacement(n, batch_size, rng):
    order = rng.choice(n, n)
    return [order[i : i + batch_size] for i in range(0, n, batch_size)]


@wrong("minibatches", says="Draw from rng")
def shuffled_by_the_global_generator(n, batch_size, rng):
    order = np.random.permutation(n)
    return [order[i : i + batch_size] for i in range(0, n, batch_size)]


@wrong("minibatches", says="whatever rng is")
def shuffled_by_a_fixed_seed(n, batch_size, rng):
    order = np.random.default_rng(0).permutation(n)
    return [order[i : i + batch_size] for i in range(0, n, batch_size)]


@wrong("minibatches", says="in that line is None")
def shuffle_taken_for_its_result(n, batch_size, rng):
    order = rng.shuffle(np.arange(n))
    return [order[i : i + batch_size] for i in range(0, n, batch_size)]


@wrong("minibatches", says="are dropped")
def leftovers_dropped(n, batch_size, rng):
    order = rng.permutation(n)
    return [order[k * batch_size : (k + 1) * batch_size] for k in range(n // batch_size)]


@wrong("minibatches", says="empty batch")
def empty_batch_at_the_end(n, batch_size, rng):
    order = rng.permutation(n)
    return [order[k * batch_size : (k + 1) * batch_size] for k in range(n // batch_size + 1)]


@wrong("minibatches", says="wrong sizes")
def split_evenly(n, batch_size, rng):
    return np.array_split(rng.permutation(n), -(-n // batch_size))


@wrong("minibatches", says="There are batch_size batches")
def size_taken_for_a_count(n, batch_size, rng):
    return np.array_split(rng.permutation(n), batch_size)


@wrong("minibatches", says="whatever rng is")
def shuffled_within_batches(n, batch_size, rng):
    return [rng.permutation(np.arange(i, min(i + batch_size, n))) for i in range(0, n, batch_size)]


@wrong("minibatches", says="appear twice")
def each_batch_drawn_afresh(n, batch_size, rng):
    return [rng.permutation(n)[i : i + batch_size] for i in range(0, n, batch_size)]


@right("sgd")
def sgd_by_loops(X, y, w, b, lr, batches):
    w = list(w)
    for batch in batches:
        r = [sum(x * v for x, v in zip(X[i], w)) + b - y[i] for i in batch]
        for j in range(len(w)):
            w[j] -= lr * sum(X[i, j] * e for i, e in zip(batch, r)) / len(batch)
        b -= lr * sum(r) / len(batch)
    return [w, b]


@right("sgd")
def sgd_with_the_bias_folded(X, y, w, b, lr, batches):
    A, theta = with_ones(X), np.append(w, b)
    for batch in batches:
        rows = A.take(batch, axis=0)
        theta -= lr / batch.size * np.einsum("ij,i", rows, rows @ theta - y.take(batch))
    return theta[:-1], theta[-1]


@right("sgd")
def sgd_by_recursion(X, y, w, b, lr, batches):
    if not batches:
        return w, np.array(b)
    dw, db = gradients(X[batches[0]], y[batches[0]], w, b)
    return sgd_by_recursion(X, y, w - lr * dw, b - lr * db, lr, batches[1:])


@wrong("sgd", says="changes its argument w")
def weights_updated_in_place(X, y, w, b, lr, batches):
    for batch in batches:
        dw, db = gradients(X[batch], y[batch], w, b)
        w -= lr * dw
        b -= lr * db
    return w, b


@wrong("sgd", says="never updated")
def bias_never_updated(X, y, w, b, lr, batches):
    for batch in batches:
        dw, _ = gradients(X[batch], y[batch], w, b)
        w = w - lr * dw
    return w, b


@wrong("sgd", says="uphill")
def sgd_uphill(X, y, w, b, lr, batches):
    for batch in batches:
        dw, db = gradients(X[batch], y[batch], w, b)
        w, b = w + lr * dw, b + lr * db
    return w, b


@wrong("sgd", says="not multiplied by lr")
def bias_without_the_rate(X, y, w, b, lr, batches):
    for batch in batches:
        dw, db = gradients(X[batch], y[batch], w, b)
        w, b = w - lr * dw, b - db
    return w, b


@wrong("sgd", says="batch size twice")
def batch_averaged_twice(X, y, w, b, lr, batches):
    for batch in batches:
        dw, db = gradients(X[batch], y[batch], w, b)
        w, b = w - lr * dw / len(batch), b - lr * db / len(batch)
    return w, b


@wrong("sgd", says="already updated")
def bias_from_new_weights(X, y, w, b, lr, batches):
    for batch in batches:
        w = w - lr * gradients(X[batch], y[batch], w, b)[0]
        b = b - lr * gradients(X[batch], y[batch], w, b)[1]
    return w, b


@wrong("sgd", says="summed over a batch")
def batch_summed(X, y, w, b, lr, batches):
    for batch in batches:
        r = X[batch] @ w + b - y[batch]
        w, b = w - lr * X[batch].T @ r, b - lr * r.sum()
    return w, b


@wrong("sgd", says="divided by n")
def batch_divided_by_n(X, y, w, b, lr, batches):
    for batch in batches:
        r = X[batch] @ w + b - y[batch]
        w, b = w - lr * X[batch].T @ r / len(X), b - lr * r.sum() / len(X)
    return w, b


@wrong("sgd", says="short batch")
def size_of_the_first_batch(X, y, w, b, lr, batches):
    for batch in batches:
        r = X[batch] @ w + b - y[batch]
        rate = lr / len(batches[0])
        w, b = w - rate * X[batch].T @ r, b - rate * r.sum()
    return w, b


@wrong("sgd", says="all the samples")
def whole_set_every_time(X, y, w, b, lr, batches):
    for _ in batches:
        dw, db = gradients(X, y, w, b)
        w, b = w - lr * dw, b - lr * db
    return w, b


@wrong("sgd", says="Only the first batch")
def returns_inside_the_loop(X, y, w, b, lr, batches):
    for batch in batches:
        dw, db = gradients(X[batch], y[batch], w, b)
        return w - lr * dw, b - lr * db


@wrong("sgd", says="Only the last batch")
def always_from_the_start(X, y, w, b, lr, batches):
    for batch in batches:
        dw, db = gradients(X[batch], y[batch], w, b)
        new_w, new_b = w - lr * dw, b - lr * db
    return new_w, new_b


@right("best_of_restarts")
def best_by_a_loop(f, descend, starts):
    best, lowest = None, float("inf")
    for start in starts:
        end = descend(start)
        if f(end) < lowest:
            best, lowest = end, f(end)
    return list(best)


@right("best_of_restarts")
def best_along_an_axis(f, descend, starts):
    ends = np.apply_along_axis(descend, 1, starts)
    return ends[np.apply_along_axis(f, 1, ends).argmin()]


@right("best_of_restarts")
def best_start_descended_again(f, descend, starts):
    return descend(sorted(starts, key=lambda start: f(descend(start)))[0])


@wrong("best_of_restarts", says="where they start")
def lowest_start_descended(f, descend, starts):
    return descend(min(starts, key=f))


@wrong("best_of_restarts", says="This is a start")
def start_of_the_best_run(f, descend, starts):
    return min(starts, key=lambda start: f(descend(start)))


@wrong("best_of_restarts", says="highest end")
def highest_end(f, descend, starts):
    return max(map(descend, starts), key=f)


@wrong("best_of_restarts", says="least value")
def lowest_value_not_its_point(f, descend, starts):
    return min(f(descend(start)) for start in starts)


@wrong("best_of_restarts", says="equally good")
def latest_of_a_tie(f, descend, starts):
    return min(map(descend, starts[::-1]), key=f)


@wrong("best_of_restarts", says="equally good")
def tie_broken_by_coordinates(f, descend, starts):
    return min((f(end), list(end)) for end in map(descend, starts))[1]


@wrong("best_of_restarts", says="before the first run")
def record_starts_at_zero(f, descend, starts):
    best, lowest = descend(starts[0]), 0
    for end in map(descend, starts):
        if f(end) < lowest:
            best, lowest = end, f(end)
    return best


@wrong("best_of_restarts", says="compared with the best value")
def record_never_lowered(f, descend, starts):
    best = descend(starts[0])
    lowest = f(best)
    for end in map(descend, starts):
        if f(end) < lowest:
            best = end
    return best
