import numpy as np

from tests.content.bank import equivalent, right, wrong

equivalent("weight_gradient", "return X.T * r / X.rows", because="In SymPy, * multiplies matrices.")


def folded_solution(X, y):
    return np.linalg.lstsq(np.c_[X, np.ones(len(y))], y, rcond=None)[0]


def _path(grad, start, lr, max_steps, is_small):
    path = [start]
    while len(path) <= max_steps and not is_small(grad(path[-1])):
        path.append(path[-1] - lr * grad(path[-1]))
    return np.array(path)


def _cut(order, size):
    return np.split(order, range(size, len(order), size))


@wrong("sample_partials", says="wrong sign")
def target_first(x, y, w, b):
    return (y - w * x - b) * x, y - w * x - b


@right("normal_equation")
def by_lstsq(X, y):
    return folded_solution(X, y)[:-1], folded_solution(X, y)[-1]


@right("normal_equation")
def by_inverse(X, y):
    A = np.c_[np.ones(len(y)), X]
    b, *w = np.linalg.inv(A.T @ A) @ A.T @ y
    return w, b


@wrong("normal_equation", says="added to the matrix")
def with_ridge(X, y):
    A = np.c_[X, np.ones(len(y))]
    theta = np.linalg.solve(A.T @ A + 1e-8 * np.eye(A.shape[1]), A.T @ y)
    return theta[:-1], theta[-1]


@right("gradient_descent")
def by_while(grad, start, lr, max_steps, tol):
    return _path(grad, start, lr, max_steps, lambda g: g @ g <= tol**2)


@wrong("gradient_descent", says="already stored")
def aliased(grad, start, lr, max_steps, tol):
    x = start.copy()
    path = [x]
    while len(path) <= max_steps and np.linalg.norm(grad(x)) > tol:
        x -= lr * grad(x)
        path.append(x)
    return path


@wrong("gradient_descent", says="max_steps is reached")
def no_limit(grad, start, lr, max_steps, tol):
    return by_while(grad, start, lr, 100, tol)


@wrong("gradient_descent", says="although the gradient is small")
def never_stops_early(grad, start, lr, max_steps, tol):
    return by_while(grad, start, lr, max_steps, 0)


@wrong("gradient_descent", says="exactly tol")
def strictly_below(grad, start, lr, max_steps, tol):
    return _path(grad, start, lr, max_steps, lambda g: np.linalg.norm(g) < tol)


@wrong("gradient_descent", says="length of the step")
def tests_the_step(grad, start, lr, max_steps, tol):
    return by_while(grad, start, lr, max_steps, tol / lr)


@wrong("gradient_descent", says="squared length")
def tests_the_square(grad, start, lr, max_steps, tol):
    return _path(grad, start, lr, max_steps, lambda g: g @ g <= tol)


@wrong("gradient_descent", says="entry by entry")
def tests_each_entry(grad, start, lr, max_steps, tol):
    return _path(grad, start, lr, max_steps, lambda g: np.abs(g).max() <= tol)


@wrong("gradient_descent", says="sum of")
def tests_the_sum(grad, start, lr, max_steps, tol):
    return _path(grad, start, lr, max_steps, lambda g: np.abs(g).sum() <= tol)


@wrong("gradient_descent", says="after the gradient is small")
def steps_then_tests(grad, start, lr, max_steps, tol):
    path = [start]
    for _ in range(max_steps):
        g = grad(path[-1])
        path.append(path[-1] - lr * g)
        if np.linalg.norm(g) <= tol:
            break
    return path


@wrong("gradient_descent", says="belongs to the path")
def stopping_point_left_out(grad, start, lr, max_steps, tol):
    path = by_while(grad, start, lr, max_steps, tol)
    return path[:-1] if 1 < len(path) <= max_steps else path


@wrong("gradient_descent", says="entry by entry")
def tests_signed_entries(grad, start, lr, max_steps, tol):
    return _path(grad, start, lr, max_steps, lambda g: np.all(g <= tol))


@right("gradient_descent")
def points_as_lists(grad, start, lr, max_steps, tol):
    return by_while(lambda p: grad(list(p)), start, lr, max_steps, tol).tolist()


@right("minibatches")
def yielded(n, batch_size, rng):
    for batch in _cut(np.argsort(rng.random(n)), batch_size):
        yield batch.tolist()


@wrong("minibatches", says="A slice ends at a position")
def slices_end_at_the_size(n, batch_size, rng):
    order = rng.permutation(n)
    return [order[first:batch_size] for first in range(0, n, batch_size)]


@wrong("minibatches", says="Only one batch comes back")
def first_batch_only(n, batch_size, rng):
    return [rng.permutation(n)[:batch_size]]


@wrong("minibatches", says="A batch begins at every index")
def sliding(n, batch_size, rng):
    order = rng.permutation(n)
    return [order[first : first + batch_size] for first in range(n)]


@wrong("minibatches", says="are dropped")
def drops_the_rest(n, batch_size, rng):
    return _cut(rng.permutation(n), batch_size)[: n // batch_size]


@wrong("minibatches", says="empty batch")
def empty_last(n, batch_size, rng):
    return np.split(rng.permutation(n), range(batch_size, n + 1, batch_size))


@wrong("minibatches", says="filled up")
def padded(n, batch_size, rng):
    return _cut(np.resize(rng.permutation(n), n + -n % batch_size), batch_size)


@wrong("minibatches", says="wrong sizes")
def evened_out(n, batch_size, rng):
    return np.array_split(rng.permutation(n), -(-n // batch_size))


@wrong("minibatches", says="not integers")
def as_floats(n, batch_size, rng):
    return _cut(rng.permutation(n) * 1.0, batch_size)


@wrong("minibatches", says="appear twice")
def with_replacement(n, batch_size, rng):
    return _cut(rng.integers(n, size=n), batch_size)


@wrong("minibatches", says="start at 1")
def from_one(n, batch_size, rng):
    return _cut(rng.permutation(n) + 1, batch_size)


@wrong("minibatches", says="whatever rng is")
def in_order(n, batch_size, rng):
    return _cut(np.arange(n), batch_size)


@wrong("minibatches", says="different batches")
def own_generator(n, batch_size, rng):
    return _cut(np.random.default_rng().permutation(n), batch_size)


@wrong("minibatches", says="never come up")
def rotated(n, batch_size, rng):
    return _cut(np.roll(np.arange(n), rng.integers(n)), batch_size)


@wrong("minibatches", says="always left over")
def leftovers_unshuffled(n, batch_size, rng):
    full = n - n % batch_size
    return _cut(np.r_[rng.permutation(full), np.arange(full, n)], batch_size)


@right("minibatches")
def sorted_within_batches(n, batch_size, rng):
    return [np.sort(batch) for batch in _cut(rng.permutation(n), batch_size)]


@wrong("best_of_restarts", says="equally good")
def later_tie(f, descend, starts):
    return min(map(descend, starts[::-1]), key=f)


@wrong("best_of_restarts", says="One small change")
def heights_in_an_integer_array(f, descend, starts):
    heights = np.full(len(starts), 0)
    for i, start in enumerate(starts):
        heights[i] = f(descend(start))
    return descend(starts[heights.argmin()])


@wrong("best_of_restarts", says="never uses its argument f")
def least_sum_whatever_f_is(f, descend, starts):
    return min(map(descend, starts), key=np.sum)
