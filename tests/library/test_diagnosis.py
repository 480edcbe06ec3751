"""Causes that no list of mistakes foresaw, on the course's real exercises."""

import sys

import pytest

from course_lib.checks import judge
from course_lib.checks.judging import exercises
from course_tools import layout
from course_tools.authoring import reference
from tests import harness


def told(chapter, name, *body, before=""):
    """The verdict on an answer with this body, and the notebook that it ran in."""
    (chapter,) = layout.pick_chapters([str(chapter)], layout.chapters())
    exercise = harness.exercises(chapter)[name]
    code = exercise.reference.__code__
    head = f"def {name}({', '.join(code.co_varnames[: code.co_argcount])}):"
    namespace = reference.solved(chapter)
    harness.run_cell("\n    ".join([f"{before}\n{head}", *body]), namespace, "the answer")
    return judge(exercise.test, namespace[name]), namespace


def message(*arguments, **options):
    return told(*arguments, **options)[0].message


def test_two_slips_are_both_named():
    first, second = message(
        5, "mlp_forward", "return sigmoid((sigmoid(X @ W1) + b1) @ W2 + b2)"
    ).splitlines()[1:3]
    assert first.startswith("  Likely cause") and second.startswith("  Also")
    assert "bias" in first + second and "output" in first + second


def test_two_slips_are_named_in_a_loop_unlike_the_reference():
    body = [
        "pairs, D = [], activations[-1] - Y",
        "for k in range(len(layers), 0, -1):",
        "    D = D * activations[k] * (1 - activations[k])",
        "    pairs.append((activations[k - 1].T @ D, D.sum(axis=0)))",
        "    D = D @ layers[k - 1][0].T",
        "return pairs",
    ]
    causes = "".join(message(6, "backward_pass", *body).splitlines()[1:3])
    assert "last layer first" in causes and "The 1/n is missing" in causes


def test_two_places_are_marked_only_where_two_changes_together_pass():
    said = message(1, "squared_loss", "return np.mean(y_hat - y**2)")
    assert "at each marked place" in said and said.count("return np.mean(y_hat - y**2)") == 2


def test_an_edit_that_makes_a_mistake_is_not_said_to_uncover_it():
    body = "H = 0.0", "for x in p:", "    if x == 0: break", "    H = H - x * np.log(x)", "return H"
    assert "marked place" not in message(8, "entropy", *body)


def test_a_changed_argument_hides_no_second_slip():
    said = message(0, "standardise", "X -= X.mean(axis=0)", "return X / X.var(axis=0)")
    assert "changes its argument X" in said and "divided by the variance" in said


@pytest.mark.parametrize(
    ("name", "line"),
    [
        ("sigmoid", "return np.exp(z) / (3 + 7 * np.exp(z) + z * z)"),
        ("sigmoid", "import math; return [1 / (7 + z * z + math.exp(-z)) for z in z.ravel()]"),
        ("tanh_grad", "return 3 * np.exp(z) / (np.exp(z) + np.exp(-z) + z * z)"),
    ],
)
def test_no_overflow_is_blamed_where_plain_numbers_are_wrong_too(name, line):
    cause = told(7, name, line)[0].cause or ""
    assert "overflow" not in cause and "too large" not in cause


def test_a_result_of_zero_is_not_taken_for_a_mistake_that_gives_zero():
    body = [
        "worst = 0",
        "for score in y * (X @ w + b) / np.sqrt(w @ w + b * b):",
        "    if score < worst: worst = score",
        "return worst",
    ]
    said = message(4, "separation_margin", *body)
    assert "What should it start from?" in said and "bias" not in said


@pytest.mark.pytorch
def test_one_number_that_matches_by_chance_names_no_mistake():
    body = [
        "model.eval()",
        "with torch.no_grad():",
        "    pairs = [(model(X), y) for X, y in loader]",
        "loss = sum(F.cross_entropy(Z, y, reduction='sum').item() for Z, y in pairs)",
        "right = sum((Z.argmax(dim=1, keepdim=True) == y).sum().item() for Z, y in pairs)",
        "return loss / len(loader.dataset), right / len(loader.dataset)",
    ]
    said = message(14, "evaluate_model", *body)
    assert said.startswith("✗") and "error rate" not in said


def test_a_nudge_shows_what_a_result_ignores_and_what_it_mixes():
    ignores = "return np.sin(X @ W1 + b1[0]) @ W2 + b2"
    assert "stays the same when b1[1] changes" in message(5, "mlp_forward", ignores)
    mixes = "return np.exp(Z) / np.sin(np.exp(Z).cumsum(axis=0))"
    assert "result[1] changes with Z[0], but should not" in message(8, "softmax", mixes)


def test_an_earlier_test_that_lacks_a_case_still_names_its_mistakes():
    record = exercises.named("standardise")
    lines = [line for line in record.test.splitlines() if "[[0, 5], [4, -1]]" not in line]
    assert len(lines) < len(record.test.splitlines())
    test = exercises.compiled("standardise", "\n".join(lines))
    assert judge(test, lambda X: X / X.std(axis=0)).cause == "The mean is not subtracted."


def test_an_argument_that_comes_back_unchanged_is_no_sign_of_two_mistakes():
    body = "for g in grads:", "    g = g * limit", "return grads"
    said = message(7, "clip_by_norm", *body)
    assert "they cancel" not in said and "wrong way round" not in said


def test_items_are_in_the_wrong_order_only_if_they_are_on_every_case():
    def said(axis, order):
        bias = f"bias = np.mean((predictions - truth).mean(axis={axis}) ** 2)"
        variance = f"variance = np.mean(predictions.var(axis={axis}))"
        return message(12, "bias_and_variance", bias, variance, f"return {order}")

    assert "order" in said(0, "variance, bias")
    assert "order" not in said(1, "bias, variance")


@pytest.mark.parametrize(
    ("chapter", "name", "line", "parts"),
    [
        (7, "relu", "return np.max(0, z)", ["np.maximum", "z has shape", "return np.max(0, z)"]),
        (8, "cross_entropy_grad", "return softmax(Z) - labels", ["class number", "(Z) has shape"]),
        (6, "sigmoid_slope", "return a(1-a)", ["needs its *", "a is a SymPy expression"]),
        (1, "best_variance", "return L(1 + n)", ["needs its *", "L is a SymPy expression"]),
        (1, "predict", "return X.dot(W) + b", ["Did you mean w?"]),
        (1, "predict", "return X.shape() @ w + b", ["take no brackets"]),
    ],
)  # fmt: skip
def test_error_names_its_operation_its_operands_and_the_usual_slip(chapter, name, line, parts):
    text = message(chapter, name, line)
    assert all(part in text for part in parts), text


def test_the_failing_line_is_shown_too_when_the_slip_is_on_another():
    last = "return X.reshape(n, T, heads, {}).transpose(0, 2, 1, 3)"
    apart = message(13, "split_heads", "n, T, d = X.shape", "w = d / heads", last.format("w"))
    assert "w = d / heads" in apart and f"Line that fails: {last.format('w')}" in apart
    together = message(13, "split_heads", "n, T, d = X.shape", last.format("d / heads"))
    assert "small change" in together and together.count("X.reshape") == 1


def test_unforeseen_formula_is_typeset_and_its_right_part_named():
    verdict, _ = told(
        1, "sample_nll", "return sp.log(2 * sp.pi * sigma**2) / 2 + (y - y_hat) ** 3 / 7 / sigma**2"
    )
    assert r"\hat{y}" in verdict.latex
    assert "log(2*pi*sigma**2)/2 belongs to the formula" in verdict.message


def test_right_route_of_a_formula_is_told_from_the_wrong_one():
    verdict, _ = told(9, "diamond_gradient", "return du * 2*x + dv * sp.sin(x)")
    assert r"\sin" in verdict.latex and "cos" not in verdict.message
    assert "Your dependence on du is right" in verdict.cause and "dv is not" in verdict.cause


LOOP_ONE_SHORT = [
    "total = 0",
    "for i in range(len(y) - 1):",
    "    total += (y_hat[i] - y[i]) ** 2 / 2",
    "return total / len(y)",
]


def test_one_unforeseen_slip_is_pointed_at_and_not_mended():
    text = message(1, "squared_loss", *LOOP_ONE_SHORT)
    lines = text.splitlines()
    place = next(i for i, line in enumerate(lines) if "range(len(y) - 1)" in line)
    assert lines[place + 1].index("^") == lines[place].index("len(y)")
    assert "range(len(y))" not in text


def test_convolution_with_both_loops_one_short_is_told_so():
    text = message(
        11,
        "conv2d",
        "h, w = kernel.shape",
        "Z = np.zeros((len(image) - h + 1, image.shape[1] - w + 1))",
        "for i in range(len(image) - h):",
        "    for j in range(image.shape[1] - w):",
        "        Z[i, j] = np.sum(image[i : i + h, j : j + w] * kernel)",
        "return Z",
    )
    assert "Do your loops reach the last position?" in text


def test_unforeseen_slip_in_both_loops_is_pointed_at_in_both():
    text = message(
        11,
        "max_pool",
        "out = np.zeros((len(image) // size, image.shape[1] // size))",
        "for i in range(out.shape[0] - 1):",
        "    for j in range(out.shape[1] - 1):",
        "        out[i, j] = image[i * size : (i + 1) * size, j * size : (j + 1) * size].max()",
        "return out",
    )
    assert "both marked places" in text and "for i in" in text and "for j in" in text


def test_no_edits_are_tried_on_a_whole_data_set():
    """One of them, `X_new[:, None] - X`, would ask for 12 GB."""
    text = message(10, "read_digits", "return y[((X_new - X) ** 2).sum(-1).argmin(1)]")
    assert "X_new has shape (500, 784)" in text and "small change" not in text


def test_any_method_may_read_digits():
    verdict, _ = told(
        10,
        "read_digits",
        "layers = nets.initial_layers([784, 64, 10], rng)",
        "*_, layers = training.descend(layers, nets.gradients, (X, y), rng, epochs=5, lr=0.3)",
        "return nets.activations(layers, X_new, nets.relu)[-1].argmax(axis=1)",
    )
    assert verdict.passed, verdict.message


def test_swapped_arguments_are_pointed_at():
    text = message(9, "sigmoid_backward", "s = sigmoid(grad)", "return z * s * (1 - s)")
    assert "Have grad and z changed roles?" in text


def test_missing_brackets_are_pointed_at_and_not_put_in():
    text = message(9, "sigmoid_backward", "s = sigmoid(z)", "return grad * s * 1 - s")
    assert "brackets" in text and "^^^" in text and "(1 - s)" not in text


def test_search_for_edits_leaves_the_notebook_and_its_files_alone(tmp_path):
    log = tmp_path / "log"
    body = ["calls.append(1)", f"print(file=open({str(log)!r}, 'a'))", "return np.sin(y_hat @ y)"]
    verdict, namespace = told(1, "squared_loss", *body, before="calls = []")
    assert not verdict.passed
    assert len(namespace["calls"]) == len(log.read_text().splitlines()) < 20


def test_search_survives_edits_that_loop_for_ever():
    body = ["i = 0", "while i < len(y):", "    i += 1", "return np.cos(i * y_hat @ y)"]
    assert told(1, "squared_loss", *body)[0].kind == "wrong"


def test_fault_in_an_earlier_answer_is_sent_back_there():
    earlier = "def squared_loss(y_hat, y):\n    return np.sin(y_hat @ y) ** 2"
    verdict, _ = told(1, "best_sigma", "return np.sqrt(2 * squared_loss(y_hat, y))", before=earlier)
    assert verdict.cause.startswith("Your function uses squared_loss")


def test_stub_left_below_real_code_is_named():
    verdict, _ = told(1, "predict", "y_hat = X @ w + b", "raise NotImplementedError()")
    assert "is still in predict" in verdict.cause and verdict.kind == "error"


GIVEN = "from course_lib.models import convnet, engine, nets, transformer"


@pytest.mark.parametrize(
    ("chapter", "name", "line"),
    [
        (8, "cross_entropy", "return nets.class_loss(Z, labels)[0]"),
        (11, "conv2d", "return convnet.convolve(*locals().values())"),
        (2, "minibatches", "return nets.minibatches(n, batch_size, rng)"),
        (7, "sigmoid", "return nets.ACTIVATIONS['Sigmoid'][0](z)"),
        (8, "softmax", "return transformer._one_hot(np.zeros(len(Z), int))"),
        (9, "multiply_backward", "return (engine.leaf('a', a) * b).value, a"),
        (9, "add_backward", "return (engine.Tensor('a', grad) + 0).value, grad"),
    ],
)  # fmt: skip
def test_library_call_earns_nothing(chapter, name, line):
    verdict, _ = told(chapter, name, line, before=GIVEN)
    assert "asks for your own code" in verdict.cause


@pytest.mark.parametrize("method", ["__repr__", "__dir__", "__getattr__"])
def test_an_object_that_cannot_be_looked_at_still_gets_a_verdict(method):
    odd = f"class Odd:\n    def {method}(self, *_):\n        raise KeyError\nodd = Odd()"
    verdict, _ = told(1, "predict", "return odd.weights", before=odd)
    assert verdict.kind == "error" and verdict.cause
    if method != "__getattr__":
        assert told(1, "predict", "return odd", before=odd)[0].kind == "wrong"


def test_what_a_chapter_gives_may_be_called():
    assert told(5, "mlp_forward", "return sigmoid(X @ W1 + b1) @ W2 + b2")[0].passed


def test_first_import_inside_an_answer_is_no_library_call(monkeypatch):
    monkeypatch.delitem(sys.modules, "colorsys", raising=False)
    verdict, _ = told(1, "predict", "import colorsys", "return X @ w + b")
    assert verdict.passed, verdict.message


def test_method_that_is_not_called_is_named():
    assert "Call it" in message(9, "matmul_backward", "return grad @ B.transpose, A.T @ grad")


def test_a_requirement_that_is_not_met_comes_first():
    lines = message(0, "shuffled_split", "return X, y").splitlines()
    assert lines[1].startswith("  Required: Four arrays")


@pytest.mark.parametrize(
    ("chapter", "name", "body", "said"),
    [
        (0, "resting_position", ["return sp.Eq(sp.Symbol('x'), 1)"], "Solve it"),
        (1, "predict", ["if not len(X): y = b", "return y"], "no value yet"),
        (13, "embed", ["return 3 * E[tokens[-1]] + 1"], "length tokens.shape[0] is missing"),
        (2, "linear_gradients", ["return X @ w + b - y, 0"], "is X.shape[0], and should be"),
    ],
)
def test_general_causes(chapter, name, body, said):
    assert said in message(chapter, name, *body)
