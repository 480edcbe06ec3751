import numpy as np

from tests.content.bank import equivalent, right, wrong


def predicted(z):
    return np.where(z >= 0, 1, -1)


def updating(change, is_mistake=lambda w, b, x, y: predicted(w @ x + b) != y):
    def update(w, b, x, y, lr):
        dw, db = change(x, y, lr) if is_mistake(w, b, x, y) else (0, 0)
        return w + dw, b + db

    return update


def rule(x, y, lr):
    return lr * y * x, lr * y


bias_frozen = updating(lambda x, y, lr: (lr * y * x, 0))


def visits(X, y, lr, epochs, update=updating(rule)):
    """The start, and the state after every visit."""
    rows = [np.zeros(X.shape[1] + 1)]
    for x, label in list(zip(X, y)) * epochs:
        rows.append(np.append(*update(rows[-1][:-1], rows[-1][-1], x, label, lr)))
    return np.array(rows)


@wrong("train_perceptron", says="training goes on after an epoch with no mistake")
def changes(X, y, lr, max_epochs, update=updating(rule)):
    rows = visits(X, y, lr, max_epochs, update)
    return rows[[True, *np.diff(rows, axis=0).any(axis=1)]]


@wrong("train_perceptron", says="one number short")
def weights_without_bias(X, y, lr, max_epochs):
    return changes(X, y, lr, max_epochs)[:, :-1]


@wrong("train_perceptron", says="Row 0 is not all zeros")
def start_overwritten(X, y, lr, max_epochs):
    path = changes(X, y, lr, max_epochs)
    path[0] = path[-1]
    return path


@wrong("train_perceptron", says="at every visit")
def row_per_visit(X, y, lr, max_epochs):
    return visits(X, y, lr, max_epochs)


@wrong("train_perceptron", says="stored again and again")
def aliased(X, y, lr, max_epochs):
    path = changes(X, y, lr, max_epochs)
    return [path[-1]] * len(path)


@wrong("train_perceptron", says="bias is never updated")
def trains_weights_only(X, y, lr, max_epochs):
    return changes(X, y, lr, max_epochs, bias_frozen)


def length(w, b):
    return np.linalg.norm(np.append(w, b))


@wrong("separation_margin", says="absolute value hides")
def distance(X, y, w, b):
    return np.min(np.abs(X @ w + b)) / length(w, b)


equivalent(
    "perceptron_update",
    "return (w + lr * y * x, b + lr / y)",
    "return (w + lr / y * x, b + lr * y)",
    because="dividing by -1 or +1 is multiplying by it",
)


@wrong("separation_margin", says="small number added")
def length_with_an_epsilon(X, y, w, b):
    return np.min(y * (X @ w + b)) / (np.sqrt(w @ w + b**2) + 1e-12)


@wrong("pocket", says="past the end")
def bias_in_the_third_column(X, y, path):
    wrongs = [np.sum(predicted(v[2] + X @ v[:2]) != y) for v in path]
    return path[np.argmin(wrongs), :2], path[np.argmin(wrongs), 2]


def training(X, y, lr, max_epochs, forgets):
    """Idles through the epochs that are left, which is one way to stop."""
    path, mistakes, done = [np.zeros(X.shape[1] + 1)], 0, False
    for _ in range(max_epochs):
        if done:
            continue
        mistakes = 0 if forgets else mistakes
        for u, label in zip(np.c_[X, np.ones(len(y))], y):
            if predicted(path[-1] @ u) != label:
                path.append(path[-1] + lr * label * u)
                mistakes += 1
        done = mistakes == 0
    return path


@right("train_perceptron")
def stops_by_a_flag(X, y, lr, max_epochs):
    return training(X, y, lr, max_epochs, forgets=True)


@wrong("train_perceptron", says="training goes on after an epoch with no mistake")
def mistakes_never_reset(X, y, lr, max_epochs):
    return training(X, y, lr, max_epochs, forgets=False)
