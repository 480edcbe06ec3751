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


@reason(
    ask=both(
        r"Each of $<<n>>$ independent targets has the density $\frac{1}{\sqrt{2 \pi \sigma^2}} \exp \left( {-\frac{(y - \hat{y})^2}{2 \sigma^2}} \right)$, where $\hat{y}$ is a line's prediction for it and $\sigma = <<sigma>>$. Let $L$ be the mean of $\frac{1}{2} (y - \hat{y})^2$. Logarithms are natural. Show that the negative log-likelihood of the data is $aL + c$ for constants $a$ and $c$, and find $a$. What does that say about the line of greatest likelihood?"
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
    gives_away=[
        "most_likely_noise",
        "noise_and_an_outlier",
        "mass_from_two_scales",
        "a_bell_further_out",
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


bug(
    "bug_in_the_gaussian_nll",
    "gaussian_nll",
    *(
        "not minus the log",
        "half on the squared",
        "divided by sigma",
        "samples are averaged",
        "constant is left out",
    ),
    ask=both(
        r"`y_hat` and `y` have shape (n,). The targets are independent, and each has the density $\frac{1}{\sqrt{2 \pi \sigma^2}} \exp \left( {-\frac{(y - \hat{y})^2}{2 \sigma^2}} \right)$. This function should return the negative log-likelihood of the whole data set, with every constant kept."
    ),
    gives_away=[
        "most_likely_noise",
        "likelihood_to_loss",
        "noise_and_an_outlier",
        "mass_from_two_scales",
        "a_bell_further_out",
    ],
)


@work(
    ask=both(
        r"A linear model predicts $\hat{y} = <<a>> x_1 - <<c>> x_2 + <<b>>$. The two features are independent random variables, with the means $<<means>>$ and the standard deviations $<<s>>$. What is the variance of $\hat{y}$?"
    ),
    solution=both(
        r"Independent terms add their variances, and a factor comes out squared. The means and the bias do not matter. So the variance is $<<a>>^2 \cdot <<s[0]>>^2 + (<<-c>>)^2 \cdot <<s[1]>>^2 = <<answer>>$."
    ),
    minutes=2,
    gives_away=["prediction_of_a_line"],
)
def variance_of_a_prediction(draw):
    a, c, b = draw.integers(3, 5), draw.integers(2, 3), draw.integers(2, 9)
    means, s = draw.integers(1, 9, 2), np.array([draw.integers(2, 3), draw.integers(2, 4)])
    first, second = (s * [a, c]) ** 2
    answer = first + second
    require(first > second)
    wrong = {
        both("The variances are subtracted. A negative weight is squared too, so they add."): first
        - second,
        both(
            "The bias is added. A constant moves every value alike, and leaves the variance as it was."
        ): answer + b,
        both(
            "The weights are not squared. Doubling a variable makes its variance four times as large."
        ): s**2 @ [a, -c],
        both(
            "The standard deviations are used as variances. A variance is the square of a standard deviation."
        ): s @ [a**2, c**2],
    }
    return locals()


@work(
    ask=both(
        r"A target is $y = <<w>> x + <<b>> + \varepsilon$, where the noise $\varepsilon$ is Gaussian with mean 0 and variance $<<sigma**2>>$. Of $<<n>>$ samples with $x = <<x>>$, how many do you expect to have $y > <<limit>>$? Take a Gaussian's area to be 68% within one standard deviation of its mean, and 95% within two."
    ),
    solution=both(
        r"The bell is centred on the prediction $<<w>> \cdot <<x>> + <<b>> = <<y_hat>>$, and $\sigma = <<sigma>>$. The limit lies $<<k>> \sigma$ above that. Half of the area outside the band is in the upper tail, which gives $<<n>> \cdot (1 - <<inside>>) / 2 = <<answer>>$."
    ),
)
def targets_in_the_upper_tail(draw):
    w, x, b = draw.integers(2, 6), draw.integers(2, 6), draw.integers(2, 9)
    sigma, k, n = draw.integers(3, 5), draw.integers(1, 2), 200 * draw.integers(1, 6)
    y_hat, inside = w * x + b, {1: 0.68, 2: 0.95}[k]
    limit, answer = y_hat + k * sigma, n * (1 - inside) / 2
    wrong = {
        both("Both tails are counted. Only half of the samples outside the band lie above it."): 2
        * answer,
        both("This counts the samples inside the band round the prediction, not those above it."): n
        * inside,
        both("This counts the samples below the limit, not those above it."): n - answer,
    }
    return locals()


@work(
    ask=both(
        r"On $<<n>>$ samples, a linear model's residuals $\hat{y} - y$ have the mean $<<mean>>$. Its loss, the mean of half the squared residual, is $<<L>>$. You keep the weights, and change the bias from $<<b>>$ to $<<b + step>>$. What is the loss now?"
    ),
    solution=both(
        r"Every residual $r$ changes by the same $c = <<step>>$, and $\frac{1}{2} (r + c)^2 = \frac{1}{2} r^2 + c r + \frac{1}{2} c^2$. The mean of that is $<<L>> + <<dot([step], [mean])>> + \frac{1}{2} \cdot <<step**2>> = <<answer>>$, whatever the number of samples."
    ),
    minutes=4,
)
def loss_after_moving_the_bias(draw):
    n, b, L = 10 * draw.integers(2, 9), draw.integers(5, 9), draw.integers(10, 20)
    mean, step = draw.integers(-4, 4), draw.one_of(-4, -2, 2, 4)
    answer = L + step * mean + step**2 / 2
    wrong = {
        both(
            "The cross term is left out. The square of a sum also holds twice the product of its parts."
        ): L + step**2 / 2,
        both(
            "The residuals move the wrong way. A larger bias makes every prediction, and so every residual, larger."
        ): L - step * mean + step**2 / 2,
        both(
            "The half is lost from the new terms, so this adds the change in the mean squared error."
        ): L + 2 * step * mean + step**2,
        both(
            "Only the mean residual is squared. The residuals' scatter about their mean costs something too."
        ): (mean + step) ** 2 / 2,
    }
    return locals()


@work(
    ask=both(
        r"Each of four independent targets has the Laplace density $\frac{1}{2s} \exp({-{|y - \hat{y}|}} / s)$, where $\hat{y}$ is its prediction and $s = <<s>>$. One line leaves the residuals $<<first>>$, and a second leaves $<<second>>$. Logarithms are natural. What is the first line's negative log-likelihood minus the second's?"
    ),
    solution=both(
        r"Each sample costs $\log(2s) + |y - \hat{y}| / s$, and the costs add. The logarithms are the same for both lines, and cancel. That leaves $((<<added(abs(first))>>) - (<<added(abs(second))>>)) / <<s>> = <<answer>>$."
    ),
)
def two_lines_under_laplace_noise(draw):
    first = np.array(draw.shuffled([*draw.integers(-2, 2, 3), draw.one_of(-9, -8, -7, 7, 8, 9)]))
    second, s = draw.integers(-5, 5, 4), draw.one_of(0.5, 2, 5)
    gap = abs(first).sum() - abs(second).sum()
    answer = gap / s
    require(gap != 0)
    wrong = {
        both("The residuals are not divided by the width s."): gap,
        both("The samples are averaged. A negative log-likelihood is their sum."): answer / 4,
        both("The sign is wrong. Larger residuals mean a larger negative log-likelihood."): -answer,
        both("The residuals are squared. Laplace noise charges for their absolute values."): (
            first @ first - second @ second
        )
        / s,
    }
    return locals()


@work(
    ask=both(
        "One penguin is weighed on two scales, which read $<<y[0]>>$ g and $<<y[1]>>$ g. Their errors are independent and Gaussian, with mean 0. The standard deviation is $<<sigma[0]>>$ g for the first scale, and $<<sigma[1]>>$ g for the second. Which mass, in grams, has the greatest likelihood?"
    ),
    solution=both(
        r"The negative log-likelihood weights each squared residual by $1 / \sigma_i^2$. Its derivative is zero at the mean of the readings with those weights. They are in the ratio $<<weights[0]>> : <<weights[1]>>$, which gives $(<<dot(weights, y)>>) / <<weights.sum()>> = <<answer>>$."
    ),
    minutes=4,
)
def mass_from_two_scales(draw):
    ratios = np.array(draw.shuffled([1, draw.integers(2, 3)]))
    sigma, weights = draw.one_of(100, 200) * ratios, ratios[::-1] ** 2
    gap = draw.one_of(-1, 1) * 100 * (5 - ratios.max()) * draw.integers(1, 2)
    y = 100 * draw.integers(36, 52) + np.array([0, gap])
    answer = np.average(y, weights=weights)
    wrong = {
        both("This is the plain mean. The more precise scale should count for more."): y.mean(),
        both(
            "The readings are weighted by one over the standard deviation. The weight is one over the variance."
        ): np.average(y, weights=1 / sigma),
        both(
            "The noisier scale has the larger weight. The weight is one over the variance."
        ): np.average(y, weights=sigma**2),
        both("Only the better scale is used. The other counts for less, but it still counts."): y[
            sigma.argmin()
        ],
    }
    return locals()


@work(
    ask=both(
        "A linear model with one output and one bias is fitted to data $X$ of shape $<<(n, d)>>$, with one sample in each row. A search by brute force lays a grid over the parameters, with $<<p>>$ values for each weight and $<<q>>$ for the bias. It scores the model at every point of the grid. How many models does it score?"
    ),
    solution=both(
        r"The model has one weight for each feature and one bias, however many samples there are. The grid holds every combination of their values, which makes $<<p>>^<<d>> \cdot <<q>> = <<answer>>$ models."
    ),
    minutes=2,
)
def models_on_a_grid(draw):
    p, d = draw.one_of((3, 4), (4, 3), (5, 3), (2, 5), (2, 6))
    n, q = 10 * draw.integers(2, 9), draw.integers(6, 9)
    answer = p**d * q
    wrong = {
        both("The bias is left out. It is a parameter too, with its own axis of the grid."): p**d,
        both("The numbers of values are added. Every combination is tried, so they multiply."): p
        * d
        + q,
        both(
            "The number of values is multiplied by the number of weights. It should be raised to that power."
        ): p * d * q,
        both("Each sample is counted as another model. One model predicts for all the samples."): n
        * answer,
    }
    return locals()
