import numpy as np

from course_tools.quizzes import bug, by_reference, choose, reason, require, translated, work

both = translated(__file__)


@work(
    ask=both(
        r"A linear model has the weights $\mathbf{w} = <<w>>$ and the bias $b = <<b>>$. Each row of $X = <<X>>$ is a sample. What does the model predict for the second sample?"
    ),
    solution=r"$\hat{y} = \mathbf{w} \cdot \mathbf{x} + b = <<dot(w, X[1])>> <<signed(b)>> = <<answer>>$",
    minutes=2,
)
def prediction_of_a_line(draw):
    X, w, b = draw.integers(-3, 5, 3, 3), draw.integers(-3, 4, 3), draw.integers(-5, 5)
    slips = "bias is left out", "bias is subtracted"
    answer, wrong = by_reference("predict", lambda f: f(X, w, b)[1], *slips)
    return locals()


@choose(
    ask=both(
        r"A model predicts $\hat{\mathbf{y}} = <<y_hat>>$ for the targets $\mathbf{y} = <<y>>$. The squared loss is the mean, over the samples, of half the squared residual. What is it here?"
    ),
    solution=both(
        r"The residuals are $<<r>>$, so $L = \frac{1}{5} \cdot \frac{1}{2} (<<added(r**2)>>) = <<answer>>$."
    ),
    minutes=2,
)
def squared_loss_by_hand(draw):
    y, r = draw.integers(5, 9, 5), draw.integers(-4, 4, 5)
    y_hat = y + r
    slips = "half is missing", "samples are summed", "applied twice", "before they are squared"
    answer, wrong = by_reference("squared_loss", lambda f: f(y_hat, y), *slips)
    wrong[both("The residuals' sizes are not squared.")] = abs(r).mean() / 2
    wrong[both("The residuals' own mean is subtracted first.")] = r.var() / 2
    return locals()


@work(
    ask=both(
        r"Each target is its prediction plus independent Gaussian noise of mean 0 and standard deviation $\sigma$. The predictions are $<<y_hat>>$ and the targets are $<<y>>$. Which $\sigma$ has the greatest likelihood?"
    ),
    solution=both(
        r"The most likely variance is the mean squared residual, $(<<added(r**2)>>) / 4 = <<answer**2>>$. So $\sigma = <<answer>>$."
    ),
)
def most_likely_noise(draw):
    sizes = draw.one_of((1, 1, 3, 5), (1, 3, 3, 9), (2, 2, 6, 10), (3, 3, 3, 13), (1, 3, 5, 17))
    y, r = draw.integers(18, 30, 4), draw.shuffled(sizes) * draw.integers(-1, 1, 4)
    y_hat = y + r
    answer, wrong = by_reference("best_sigma", lambda f: f(y_hat, y), "This is the variance")
    return locals()


bug(
    "bug_in_the_loss",
    "squared_loss",
    *("half is missing", "samples are summed", "before they are squared"),
    ask=both(
        "`y_hat` and `y` have shape (n,). This function should return the mean, over the samples, of half the squared residual."
    ),
    minutes=2,
)


@reason(
    ask=both(
        r"Given a line's prediction $\hat{y}$ for it, each of $<<n>>$ independent targets has the density $\frac{1}{\sqrt{2 \pi \sigma^2}} \exp \left( {-\frac{(y - \hat{y})^2}{2 \sigma^2}} \right)$, with $\sigma = <<sigma>>$. Let $L$ be the mean of $\frac{1}{2} (y - \hat{y})^2$. Show that the negative log-likelihood of the data is $aL + c$ for constants $a$ and $c$, and find $a$. What does that say about the line of greatest likelihood?"
    ),
    scheme=[
        both(
            r"Independent densities multiply, so minus the logarithm is a sum of the terms $\frac{1}{2} \ln(2 \pi \sigma^2) + \frac{(y - \hat{y})^2}{2 \sigma^2}$."
        ),
        both(
            r"The halved squares add up to $<<n>> L$, so $a = <<n>> / \sigma^2 = <<n>> / <<sigma**2>> = <<a>>$."
        ),
        both(r"Since $a > 0$, the most likely line is the one of least squared loss."),
    ],
)
def likelihood_to_loss(draw):
    sigma = draw.integers(2, 5)
    n = sigma**2 * draw.integers(2, 9)
    a, _ = by_reference("dataset_nll", lambda f: float(f(1, n, sigma) - f(0, n, sigma)))
    answer = "a = <<a>>"
    return locals()


@reason(
    ask=both(
        r"A model with no features predicts one number $b$ for all of the targets $<<y>>$. Each target is $b$ plus independent noise. (a) Which $b$ has the greatest likelihood if the noise is Gaussian with mean 0? (b) And if it has the Laplace density $\frac{1}{2s} \exp({-{|y - b|}} / s)$? (c) The target $<<y.max()>>$ may be a typing error. Which of your two answers does it affect more, and why?"
    ),
    scheme=[
        both(r"Gaussian noise gives the squared loss, which is least at the mean, $<<y.mean()>>$."),
        both(r"Laplace noise gives the absolute loss, which is least at the median, $<<median>>$."),
        both(
            "The Gaussian one. A square's pull grows with the residual, and that of an absolute value does not."
        ),
    ],
    minutes=4,
)
def noise_and_an_outlier(draw):
    y = np.array(draw.shuffled([*draw.shuffled(range(1, 10))[:4], draw.integers(30, 60)]))
    require(y.sum() % 5 == 0)
    median, answer = np.median(y), "(a) <<y.mean()>> (b) <<median>>"
    return locals()
