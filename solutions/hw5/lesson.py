# %% [markdown]
# # hw5: Overfitting, bias and variance
#
# In hw4 you saw that adding a term never lowers a model's likelihood, and you charged a penalty for
# each one. But what harm does a useless term really do? If it has no effect, will the fit not
# simply give it a coefficient of zero?
#
# It will not, and this assignment measures the damage. We work mostly with least squares, where the
# algebra is short, and with simulated data, where we know the truth and can repeat a study a
# thousand times. At the end we return to logistic regression and real voters. You will learn to
#
# - explain why a model's score on the data it was fitted to flatters it;
# - recognise underfitting and overfitting from the errors on old and on new data;
# - treat a prediction as a random variable, and simulate its distribution;
# - split the expected error of a prediction into bias, variance and noise, and say what reduces
#   each.
#
# Allow two to three hours. You need some NumPy, and the rules for means and variances. Run the
# cells in order, and where you see **Predict**, commit to an answer before you run the next cell.
# The simulations are seeded, but another version of NumPy, or another right way of writing your
# functions, may give figures a little different from those in the text.

# %%
import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import statsmodels.api as sm
from scipy import stats

plt.style.use("tableau-colorblind10")

# %% [markdown]
# ## 1. A drug that is not there
#
# A laboratory is sent a white powder. It shines light through a solution of it and records how much
# is absorbed at each of 40 wavelengths: the powder's **spectrum**. Every pure substance has a known
# spectrum of its own, and the spectrum of a mixture is the sum of its ingredients' spectra, each
# weighted by its amount. So finding the amounts is a regression, with one row for each wavelength:
#
# $$\text{powder} = \beta_0 + \beta_1\,\text{caffeine} + \beta_2\,\text{sugar} +
# \beta_3\,\text{drug} + \text{noise}.$$
#
# The intercept allows for the instrument's background. The spectra below are invented, and we mix
# the powder ourselves: 0.6 of caffeine, 0.4 of sugar, and **none of the illicit drug**.

# %%
wavelengths = np.linspace(200, 395, 40)


def peak(centre, width):
    return np.exp(-0.5 * ((wavelengths - centre) / width) ** 2)


caffeine = peak(270, 14) + 0.5 * peak(215, 10)
sugar = 0.9 * peak(330, 25)
drug = 0.8 * peak(285, 14) + 0.3 * peak(235, 10)


def measure_powder(rng):
    """One reading of the powder's spectrum, with the instrument's noise."""
    return 0.6 * caffeine + 0.4 * sugar + rng.normal(0, 0.05, len(wavelengths))


lab_rng = np.random.default_rng(8)
powder = measure_powder(lab_rng)

plt.plot(wavelengths, caffeine, label="caffeine")
plt.plot(wavelengths, sugar, "--", label="sugar")
plt.plot(wavelengths, drug, ":", color="C3", label="drug")
plt.plot(wavelengths, powder, "ko", markersize=4, label="the powder, as measured")
plt.xlabel("Wavelength (nm)")
plt.ylabel("Absorbance")
plt.ylim(-0.2, 1.4)
plt.title("Three pure substances and an unknown (simulated)")
plt.legend()
plt.show()

# %% [markdown]
# Put the $n$ measurements in a vector $y$, and the predictors in the $k$ columns of a matrix $X$,
# the first all ones. Coefficients $\beta$ give **fitted values** $\hat y = X\beta$, and leave
# **residuals** $y - \hat y$. **Least squares** picks the $\beta$ with the smallest residual sum of
# squares,
#
# $$\text{RSS}(\beta) = \sum_{i=1}^n (y_i - x_i \cdot \beta)^2.$$
#
# This is not a new principle. If the noise is independent and normal with variance $\sigma^2$, the
# log-likelihood is a constant minus $\text{RSS}/(2\sigma^2)$, so the least-squares fit is the
# maximum likelihood fit. (In this assignment $\sigma$ is always a standard deviation, never the
# sigmoid.)
#
# Unlike logistic regression, it needs no climbing.
#
# **Step 1: differentiate.** The derivative of RSS with respect to $\beta_j$ is
# $-2\sum_i x_{ij}\,(y_i - x_i \cdot \beta)$. All $k$ of them together make the vector
# $-2X^\top(y - X\beta)$.
#
# **Step 2: set it to zero.** RSS is a bowl, so its only flat point is the minimum. That leaves $k$
# linear equations in $k$ unknowns, the **normal equations**:
#
# $$X^\top X\,\hat\beta = X^\top y.$$
#
# They have exactly one solution, provided that no column of $X$ is a linear combination of the
# others.

# %% [raw]
# # BEGIN QUESTION
# name: least_squares

# %% [markdown]
# ### Exercise 1: `least_squares`
#
# Find the coefficients that minimise the residual sum of squares.
#
# $$X^\top X\,\hat\beta = X^\top y$$
#
# - `X` is an `(n, k)` float array that already holds the column of ones, with $n \ge k \ge 1$ and
#   no column a combination of the others. `y` is an `(n,)` float array. The checks use about a
#   dozen rows, here and in exercises 2 and 4.
# - Return the `(k,)` coefficients in the order of the columns, each to an absolute error of
#   $10^{-6}$ (or to six digits, if it is larger than 1).
# - Small shares of the points are for $k = 1$ and $n = k$, and for columns whose units differ by a
#   factor of thousands.
# - All of `np.linalg` is allowed. Solving the normal equations is accurate enough here.
#   `np.linalg.lstsq` reaches the same answer without forming $X^\top X$, which is safer when
#   columns are nearly alike; read what it returns before you use it.
#
# To check by hand: the points $(0, 1)$, $(1, 3)$ and $(2, 5)$ give intercept 1 and slope 2.

# %% [raw]
# # BEGIN SOLUTION


# %%
def least_squares(X, y):
    """The (k,) coefficients with the smallest residual sum of squares. X: (n, k), y: (n,)."""
    # BEGIN SOLUTION
    # lstsq also returns the RSS, the rank and the singular values.
    return np.linalg.lstsq(X, y)[0]
    # END SOLUTION


# %% [raw]
# # END SOLUTION

# %% [raw]
# # END QUESTION

# %% [markdown]
# **Predict.** The powder holds no drug. What will the drug's coefficient be? If the laboratory
# measured the same powder 1,000 times, how often would the coefficient be positive?

# %%
X_lab = np.column_stack([np.ones(len(wavelengths)), caffeine, sugar, drug])
amounts = least_squares(X_lab, powder)
for substance, amount in zip(["background", "caffeine", "sugar", "drug"], amounts, strict=True):
    print(f"{substance:<11}{amount:7.3f}")

repeats = np.array([least_squares(X_lab, measure_powder(lab_rng)) for _ in range(1000)])
print(f"\nThe drug in 1,000 repeats: mean {repeats[:, 3].mean():.3f}, sd {repeats[:, 3].std():.3f}")

plt.hist(repeats[:, 3], bins=30, color="C4", label="1,000 repeats")
plt.axvline(0, color="k", label="the truth")
plt.axvline(amounts[3], color="C1", linestyle="--", label="our measurement")
plt.xlabel("Estimated amount of the drug")
plt.ylabel("Number of measurements")
plt.title("An absent substance never gets a slope of exactly zero")
plt.legend()
plt.show()

# %% [markdown]
# The fit finds about 0.05 of a drug that is not there. Nothing went wrong in the arithmetic. By
# chance, the noise in this measurement looks a little like the drug's spectrum, and least squares
# uses whatever lowers the RSS. Over many repeats the estimate is right *on average*, but it is
# positive half the time, and a laboratory has only the one measurement. A model that treats the
# accidents of its sample as if they were real is **overfitting**.
#
# ## 2. $R^2$ never falls
#
# Could a measure of fit have warned us? The usual one compares the model's RSS with that of the
# plainest model of all, which predicts the mean $\bar y$ for every row. That model's RSS is called
# the total sum of squares, TSS, and
#
# $$R^2 = 1 - \frac{\text{RSS}}{\text{TSS}}$$
#
# is the share of it that our model removes. It is 1 for perfect predictions and 0 for predictions
# no better than $\bar y$. For a least-squares fit with an intercept, scored on its own data, it
# lies between the two. For other predictions it can be *negative*: they can do worse than the mean.

# %% [raw]
# # BEGIN QUESTION
# name: r_squared

# %% [markdown]
# ### Exercise 2: `r_squared`
#
# Score the predictions `fitted` against the outcomes `y`.
#
# $$R^2 = 1 - \frac{\sum_i (y_i - \hat y_i)^2}{\sum_i (y_i - \bar y)^2}$$
#
# - `y` and `fitted` are `(n,)` float arrays with $n \ge 2$, and the values in `y` are not all
#   equal.
# - Return one number, to an absolute error of $10^{-8}$.
# - A share of the points is for predictions that do not come from a least-squares fit to this `y`,
#   as when we score a model on new data. The formula still applies, and may give a negative value.
#   Other formulas for $R^2$ that you may have met do not carry over.
#
# To check by hand: outcomes 0, 2, 4, 6 and fitted values 1, 1, 5, 5 give $1 - 4/20 = 0.8$.

# %% [raw]
# # BEGIN SOLUTION


# %%
def r_squared(y, fitted):
    """R-squared, one number, of the (n,) predictions `fitted` for the (n,) outcomes y."""
    # BEGIN SOLUTION
    rss = np.sum((y - fitted) ** 2)
    tss = np.sum((y - np.mean(y)) ** 2)
    return 1 - rss / tss
    # END SOLUTION


# %% [raw]
# # END SOLUTION

# %% [raw]
# # END QUESTION

# %% [markdown]
# The laboratory has a whole library of spectra. We start from caffeine and sugar, add the drug, and
# then add 36 more absent substances one at a time, each with a spectrum of pure random numbers. We
# score each fit twice: on the measurement that it was fitted to (the **training data**), and on 200
# new measurements of the same powder.
#
# **Predict.** The last model has 40 coefficients for 40 wavelengths. What is its $R^2$ on the
# training data? Is it higher or lower on new data?

# %%
library = np.column_stack([X_lab, lab_rng.random((len(wavelengths), 36))])
new_readings = [measure_powder(lab_rng) for _ in range(200)]

scores = {}
for absent in range(38):
    columns = library[:, : 3 + absent]
    fitted_spectrum = columns @ least_squares(columns, powder)
    scores[absent] = {
        "training": r_squared(powder, fitted_spectrum),
        "new": np.mean([r_squared(reading, fitted_spectrum) for reading in new_readings]),
    }
scores = pd.DataFrame(scores).T.rename_axis("absent substances")
print(scores.loc[[0, 1, 10, 20, 37]].round(4))

plt.plot(scores["training"], "o-", markersize=4, label="the training measurement")
plt.plot(scores["new"], "s-", markersize=4, label="new measurements (mean of 200)")
plt.xlabel("Absent substances in the model")
plt.ylabel("$R^2$")
plt.title("Useless predictors improve the fit and spoil the predictions")
plt.legend()
plt.show()

# %% [markdown]
# On the training data $R^2$ climbs all the way to 1. It *cannot* fall: the larger model can copy
# the smaller by giving the new column a coefficient of 0, so its smallest RSS is at most the
# smaller model's, and TSS does not change. With 40 coefficients it can match any 40 numbers, noise
# and all.
#
# New measurements have new noise, and whatever the model memorised of the old is now only an extra
# error. So the two curves part, and the model that looks perfect is the worst of the lot.

# %% [raw]
# # BEGIN QUESTION
# name: rising_r_squared

# %% [markdown]
# ### Concept question: a rise in $R^2$
#
# You add one predictor to a least-squares model with an intercept, and refit it on the same rows.
# Its $R^2$ on those rows goes from 0.62 to 0.63. What follows from this alone? Choose one, and
# answer with its letter in quotes, like `"z"`.
#
# - **a.** The predictor has a real effect on the outcome, although only a small one.
# - **b.** The larger model will predict new outcomes slightly better than the smaller.
# - **c.** The larger model overfits, because the gain is too small to be a real one.
# - **d.** The residual sum of squares fell, as it could have for a column of noise.

# %% [raw]
# # BEGIN SOLUTION

# %%
rising_r_squared = "d"  # SOLUTION

# %% [raw]
# # END SOLUTION

# %% [raw]
# # END QUESTION

# %% [markdown]
# ## 3. Too stiff, too supple
#
# If extra terms do harm, why not always use very few? To see both dangers, we need a model whose
# flexibility we can turn up like a dial. Suppose that outcomes come from a smooth curve $f$ plus
# noise,
#
# $$y = f(x) + \varepsilon, \qquad \varepsilon \sim N(0, \sigma^2),$$
#
# and that, not knowing $f$, we fit a polynomial of **degree** $d$:
#
# $$\hat f(x) = \hat\beta_0 + \hat\beta_1 x + \hat\beta_2 x^2 + \dots + \hat\beta_d x^d.$$
#
# That is still least squares: the columns of $X$ are $1, x, \dots, x^d$, so there are $d + 1$ of
# them. Degree 0 is a flat line at $\bar y$. We will use $f(x) = \sin 5x$ between 0 and 1, with
# $\sigma = 0.3$ and 30 points, and score each fit by its **mean squared error** (MSE), the average
# of $(y - \hat y)^2$.
#
# **Predict.** Of degrees 1, 3 and 12, which has the lowest MSE on the training data? On new data?
# Even the true curve does not score 0 on new data: what does it score?


# %%
def true_curve(x):
    return np.sin(5 * x)


NOISE_SD = 0.3
SAMPLE_SIZE = 30
x_grid = np.linspace(0, 1, 300)

# Each column is a separate study. We train on the first, and use the others as new data.
study_rng = np.random.default_rng(2)
x_studies = study_rng.random((SAMPLE_SIZE, 200))
y_studies = stats.norm(true_curve(x_studies), NOISE_SD).rvs(random_state=study_rng)
x_train, y_train = x_studies[:, 0], y_studies[:, 0]
x_new, y_new = x_studies[:, 1:].ravel(), y_studies[:, 1:].ravel()


def fitted_curve(x, y, degree):
    """The least-squares polynomial, as a function that can be called on new x's."""
    return np.polynomial.Chebyshev.fit(x, y, degree)  # a basis that is accurate at high degrees


fig, panels = plt.subplots(1, 3, figsize=(11, 3.8), sharey=True, layout="constrained")
for panel, d in zip(panels, [1, 3, 12], strict=True):
    curve = fitted_curve(x_train, y_train, d)
    old_mse = np.mean((y_train - curve(x_train)) ** 2)
    new_mse = np.mean((y_new - curve(x_new)) ** 2)
    panel.plot(x_train, y_train, "o", color="C2", markersize=4, label="training data")
    panel.plot(x_grid, true_curve(x_grid), "k--", label="true curve")
    panel.plot(x_grid, curve(x_grid), color="C1", label="fit")
    panel.set(xlabel="x", ylim=(-2, 2))
    panel.set_title(f"Degree {d}\nMSE: training {old_mse:.2f}, new data {new_mse:.2f}")
panels[0].set_ylabel("y")
panels[0].legend()
plt.show()

# %% [markdown]
# The true curve would score $\sigma^2 = 0.09$ on new data, since it misses each outcome by the
# noise alone. The cubic comes close to that. The other two fail in opposite ways.
#
# | | The model is | Training error | Error on new data |
# |---|---|---|---|
# | **Underfitting** (degree 1) | missing the curve | high | high |
# | **Overfitting** (degree 12) | following the noise | low | high |
#
# The training error shows up the first failure and rewards the second. Only data that played no
# part in the fit show both. A training error below $\sigma^2$ is not in itself a sign of trouble:
# even a model of the right form, with $k$ coefficients, averages $\sigma^2 (n-k)/n$.

# %% [raw]
# # BEGIN QUESTION
# name: diagnosing_a_fit

# %% [markdown]
# ### Concept question: diagnosing a fit
#
# Three models are fitted to the same 100 rows and then scored on thousands of new ones. The noise
# is known to have variance $\sigma^2 = 4$.
#
# | Model | MSE on the training data | MSE on new data |
# |---|---|---|
# | P | 11.8 | 12.1 |
# | Q | 3.8 | 4.3 |
# | R | 0.9 | 15.0 |
#
# Which statements do these figures support? Choose all that apply, and answer with a list of
# letters, like `["y", "z"]`.
#
# - **a.** P should be preferred, because its two errors are the closest to each other.
# - **b.** P has missed some of the real pattern in the data.
# - **c.** R has followed some of the noise in its training data.
# - **d.** With better-chosen terms in the same predictors, Q could reach about 2 on new data.
# - **e.** R underfits, because its error on new data is the largest of the three.

# %% [raw]
# # BEGIN SOLUTION

# %%
diagnosing_a_fit = ["b", "c"]  # SOLUTION

# %% [raw]
# # END SOLUTION

# %% [raw]
# # END QUESTION

# %% [markdown]
# ## 4. A prediction is a random variable
#
# Our 30 points were one sample of many that we might have drawn. Another sample would have given
# other coefficients, and so another curve. Here are the fits from 40 separate studies.

# %%
X0 = 0.3

fig, panels = plt.subplots(1, 3, figsize=(11, 3.6), sharey=True, layout="constrained")
for panel, d in zip(panels, [1, 3, 12], strict=True):
    curves = [fitted_curve(x_studies[:, s], y_studies[:, s], d)(x_grid) for s in range(40)]
    lines = panel.plot(x_grid, np.transpose(curves), color="C1", alpha=0.3, linewidth=1)
    lines[0].set_label("one study's fit")
    panel.plot(x_grid, true_curve(x_grid), "k--", label="true curve")
    panel.axvline(X0, color="C0", linestyle=":", label=f"$x_0$ = {X0}")
    panel.set(xlabel="x", ylim=(-2, 2), title=f"Degree {d}, in 40 studies")
panels[0].set_ylabel("y")
panels[0].legend(loc="upper right")
plt.show()

# %% [markdown]
# The straight lines agree fairly well with each other, and are all wrong in the same way. The
# curves of degree 12 surround the truth, but each is wrong in its own way, and wildly so near the
# ends, where there are data on one side only.
#
# Now look along the dotted line. Fix one point $x_0$, and call the prediction there
# $\hat y_0 = \hat f(x_0)$. Before the sample is drawn, $\hat y_0$ is a **random variable**, with
# two sources of randomness: which $x$'s we happen to get, and the noise in their outcomes. In real
# life we see a single draw of it. In a simulation we can see as many as we like.
#
# Random numbers come from a **generator**, such as `rng = np.random.default_rng(1)`, whose methods
# include `rng.uniform` and `rng.normal`. Each call moves it on, so the next call gives new numbers;
# a new generator with the same seed replays them. A function that takes its generator as an
# argument lets the caller decide whether to replay.

# %% [raw]
# # BEGIN QUESTION
# name: simulate_predictions

# %% [markdown]
# ### Exercise 3: `simulate_predictions`
#
# Run the whole study `n_sims` times, and return the prediction at `x0` from each. In each
# simulation, independently of all the others:
#
# 1. draw `n` new values $x_i$, independently and uniformly between 0 and 1;
# 2. give each its outcome $y_i = f(x_i) + \varepsilon_i$, where the $\varepsilon_i$ are new,
#    independent, and normal with mean 0 and **standard deviation** `sigma`;
# 3. fit a polynomial of degree `degree` to these points by least squares;
# 4. record its value at `x0`.
#
# The details:
#
# - `f` takes a NumPy array and works elementwise, and `x0` is one float from 0 to 1. `sigma` is a
#   float and may be 0. `degree` may be 0, and in the checks is at most 3. `n` is from `degree + 2`
#   to 1,000, and `n_sims` from 1 to 1,000.
# - Return an `(n_sims,)` array.
# - Take every random number from `rng`, a NumPy `Generator`, so that the same seed gives the same
#   predictions and another seed gives others.
# - You may draw the numbers in any order. The checks judge the *distribution* of your predictions,
#   with margins so wide that a right answer fails less than once in a million gradings.
# - With no noise, and a polynomial `f` that the fit can match, every prediction should equal
#   $f(x_0)$ to an absolute error of $10^{-5}$. The checks ask this only with `n` of 40, where the
#   normal equations are accurate enough.
# - A loop is fast enough. You may use your `least_squares`, `np.vander`, `np.polyfit` and the like;
#   mind which end of the coefficients each takes for the constant.
# - The cells below go further than the checks, to degree 9 and 2,000 simulations. High powers of
#   $x$ are nearly alike, so there the normal equations lose digits and now and then spoil a
#   prediction. `np.linalg.lstsq` and `np.polyfit` are safer.

# %% [raw]
# # BEGIN SOLUTION


# %%
def simulate_predictions(f, x0, n, degree, sigma, n_sims, rng):
    """(n_sims,) predictions at x0, each from a polynomial fitted to a fresh sample of n points."""
    # BEGIN SOLUTION
    predictions = []
    for _ in range(n_sims):
        x = rng.uniform(0, 1, n)
        y = f(x) + rng.normal(0, sigma, n)
        beta = least_squares(np.vander(x, degree + 1), y)
        predictions.append(np.polyval(beta, x0))  # both put the highest power first
    return np.array(predictions)
    # END SOLUTION


# %% [raw]
# # END SOLUTION

# %% [raw]
# # END QUESTION

# %% [markdown]
# **Predict.** We draw 2,000 predictions at $x_0 = 0.3$ for each of degrees 1, 3 and 9. Which
# histogram will be centred far from the truth, $f(0.3) \approx 1$? Of the other two, which will be
# wider?

# %%
sim_rng = np.random.default_rng(3)
true_value = true_curve(X0)
draws = {
    d: np.asarray(simulate_predictions(true_curve, X0, SAMPLE_SIZE, d, NOISE_SD, 2000, sim_rng))
    for d in [1, 3, 9]
}

fig, panels = plt.subplots(3, 1, figsize=(7, 5.5), sharex=True, sharey=True, layout="constrained")
for panel, (d, values) in zip(panels, draws.items(), strict=True):
    panel.hist(values, bins=np.linspace(0, 1.7, 69), color="C4")
    panel.axvline(true_value, color="k", label="the truth")
    panel.axvline(values.mean(), color="C1", linestyle="--", label="mean prediction")
    panel.set(ylabel="Studies", title=f"Degree {d}")
panels[0].legend()
panels[-1].set_xlabel(f"Prediction at $x_0$ = {X0}")
plt.show()

# %% [markdown]
# There are two ways to miss a target. The straight line's predictions are centred in the wrong
# place: they have **bias**. Those of degree 9 are centred in the right place, but are more
# scattered than the cubic's: they have more **variance**. With $m = E[\hat y_0]$ for the average
# prediction over all possible training samples,
#
# $$\text{bias} = m - f(x_0), \qquad \text{variance} = E\big[(\hat y_0 - m)^2\big].$$
#
# Both describe the *method* (this degree, this sample size), and not any one fitted curve. Notice
# that the variance never mentions the truth.
#
# ## 5. The decomposition
#
# How much does each cost? A new outcome arrives at $x_0$: it is $y_0 = f(x_0) + \varepsilon_0$,
# with noise of its own. We want the **expected MSE**, $E[(y_0 - \hat y_0)^2]$, averaged over both
# that noise and the training sample.
#
# **Step 1: split the error in three.** Add and subtract $m$:
#
# $$y_0 - \hat y_0 = \underbrace{f(x_0) - m}_{A} + \underbrace{m - \hat y_0}_{B} +
# \underbrace{\varepsilon_0}_{C}.$$
#
# $A$ is a constant, the bias with its sign changed. $B$ depends only on the training sample, and
# has mean 0 by the definition of $m$. $C$ has mean 0 too.
#
# **Step 2: square it, and take expectations.**
#
# $$E\big[(A + B + C)^2\big] = A^2 + E[B^2] + E[C^2] + 2A\,E[B] + 2A\,E[C] + 2E[BC].$$
#
# **Step 3: the last three terms vanish.** Two of them hold $E[B]$ or $E[C]$, which are 0. The new
# noise is independent of the training sample, so $E[BC] = E[B]\,E[C] = 0$ as well. This is where it
# matters that the outcome is *new*: a training point's noise pulls the fit towards itself, $E[BC]$
# is then negative, and that is just why training error flatters.
#
# **Step 4: name what is left.**
#
# $$E\big[(y_0 - \hat y_0)^2\big] = \text{bias}^2 + \text{variance} + \sigma^2.$$
#
# The last term is the **irreducible error**. No way of predicting from $x$ can remove it.

# %% [raw]
# # BEGIN QUESTION
# name: bias_variance

# %% [markdown]
# ### Exercise 4: `bias_variance`
#
# Estimate the parts of the decomposition from $S$ simulated predictions $p_1, \dots, p_S$, whose
# mean is $\bar p$.
#
# $$\text{bias}^2 = \big(\bar p - f(x_0)\big)^2, \qquad \text{variance} = \frac{1}{S}\sum_{s=1}^S
# (p_s - \bar p)^2$$
#
# - `predictions` is a non-empty 1-D float array. `truth` is the float $f(x_0)$, and `sigma` is the
#   noise's standard deviation, a float that may be 0.
# - Return the tuple `(bias_squared, variance, expected_mse)`, in that order, each to an absolute
#   error of $10^{-8}$. The last is the expected MSE for a new outcome, from step 4.
# - The variance divides by $S$, not by $S - 1$, so a single prediction has variance 0.
#
# To check by hand: predictions 1 and 5, with truth 0 and `sigma` 2, give `(9, 4, 17)`.

# %% [raw]
# # BEGIN SOLUTION


# %%
def bias_variance(predictions, truth, sigma):
    """(bias_squared, variance, expected_mse) of the (S,) predictions of the number `truth`."""
    # BEGIN SOLUTION
    centre = np.mean(predictions)
    bias_squared = (centre - truth) ** 2
    variance = np.mean((predictions - centre) ** 2)
    return bias_squared, variance, bias_squared + variance + sigma**2
    # END SOLUTION


# %% [raw]
# # END SOLUTION

# %% [raw]
# # END QUESTION

# %% [markdown]
# A derivation deserves a test. We give each simulated prediction 100 fresh outcomes at $x_0$ and
# simply average the squared errors, with no mention of bias or variance.
#
# **Predict.** From the histograms, the straight line is off by about 0.45 on average, with a
# standard deviation of about 0.15. Roughly what is its expected MSE?

# %%
fresh_outcomes = stats.norm(true_value, NOISE_SD).rvs((100, 2000), random_state=sim_rng)
PARTS = ["squared bias", "variance", "expected MSE"]

comparison = pd.DataFrame(
    [bias_variance(values, true_value, NOISE_SD) for values in draws.values()],
    index=pd.Index(draws, name="degree"),
    columns=PARTS,
)
comparison["MSE on fresh outcomes"] = [
    np.square(fresh_outcomes - values).mean() for values in draws.values()
]
comparison.round(3)

# %% [markdown]
# The last two columns agree, up to the small error of a simulation. Most of the line's error is
# bias. The other two have almost none, and what they pay beyond the unavoidable 0.09 is variance.
# (The mean of $S$ predictions has an error of its own, so our squared bias is too high by
# $\text{variance}/S$ on average. That shows only where the variance is huge.)
#
# That was one point, and a poor model can be lucky at one point: the average straight line has no
# bias where it happens to cross the true curve. To judge a degree fairly, we average over ten
# values of $x_0$ from 0.05 to 0.95.
#
# **Predict.** Sketch the squared bias, the variance and the expected MSE as the degree goes from 0
# to 8. Then suppose we had 300 points in place of 30. Which curves would move?


# %%
def average_parts(n, degree):
    parts = []
    for x0 in np.linspace(0.05, 0.95, 10):
        values = simulate_predictions(true_curve, x0, n, degree, NOISE_SD, 300, sim_rng)
        parts.append(bias_variance(np.asarray(values), true_curve(x0), NOISE_SD))
    return np.mean(parts, axis=0)


def draw_parts(panel, table, noise):
    for part, style in zip(PARTS, ["s--", "^:", "o-"], strict=True):
        panel.plot(table[part], style, color="k" if part == "expected MSE" else None, label=part)
    panel.axhline(noise, color="0.6", linewidth=1, label="irreducible error")


fig, panels = plt.subplots(1, 2, figsize=(10, 4.2), sharey=True, layout="constrained")
by_size = {}
for panel, size in zip(panels, [30, 300], strict=True):
    by_size[size] = pd.DataFrame([average_parts(size, d) for d in range(9)], columns=PARTS)
    draw_parts(panel, by_size[size], NOISE_SD**2)
    panel.set(xlabel="Degree", ylim=(-0.02, 0.7), title=f"Samples of {size} points")
panels[0].set_ylabel("Squared error, averaged over $x_0$")
panels[1].legend()
plt.show()
pd.concat(by_size, axis="columns", names=["n", "degree"]).round(3)

# %% [markdown]
# On the left is the **U-shaped curve**. At low degrees the error is mostly bias: *underfitting is a
# problem of bias*. By degree 3 or 4 the bias has all but gone, and further terms bring only
# variance: *overfitting is a problem of variance*. The best degree is a compromise, the
# **bias–variance trade-off**. No polynomial equals $\sin 5x$, so the winner is not the true model;
# it is the one that 30 points can afford.
#
# The right arm of the U is ragged, may leave the plot, and changes a good deal with the seed. It is
# driven by rare samples that have no points near one end, where a polynomial of high degree then
# shoots off. Most such fits are decent, and a few are disasters. They also drag the mean of our 300
# predictions about, which can lift the estimated squared bias there.
#
# On the right, ten times the data has removed most of the variance, so that extra terms now cost
# very little. But the bias of the straight line is just where it was. **More data cures variance,
# not the bias of a model that is too stiff.**

# %% [raw]
# # BEGIN QUESTION
# name: what_more_data_buys

# %% [markdown]
# ### Concept question: what more data buys
#
# The truth is $f(x) = \sin 5x$, with $\sigma = 0.3$. You fit a straight line to 300 points and
# predict a new outcome at $x_0 = 0.3$. Which one change would lower the expected MSE the most?
# Choose one.
#
# - **a.** Fit the straight line to a million points in place of 300.
# - **b.** Fit a cubic to just 100 of the points, and discard the others.
# - **c.** Fit the straight line to 300 noiseless outcomes; the new one stays noisy.
# - **d.** Fit straight lines to 50 such samples, and average the predictions.

# %% [raw]
# # BEGIN SOLUTION

# %%
what_more_data_buys = "b"  # SOLUTION

# %% [raw]
# # END SOLUTION

# %% [raw]
# # END QUESTION

# %% [markdown]
# ## 6. The same picture for a logistic model
#
# None of this is special to least squares. We return to the 944 voters of 1996, and predict a vote
# for Dole from where each places themselves (`selfLR`), Clinton (`ClinLR`) and Dole (`DoleLR`) on
# the scale from liberal to conservative. We add those three predictors one at a time, and then up
# to 15 columns of random numbers.
#
# Each model is fitted to a sixth of the voters, about 157, and scored on the rest. The score is
# minus the log-likelihood per voter, so that, as with MSE, lower is better. We average over the six
# sixths, with five sets of random columns for each.
#
# *Data: The American National Election Studies, 1996.*
#
# **Predict.** Where will the error on the training voters be lowest? And on the others?

# %%
anes = pd.read_csv("data/anes96.csv")
votes = anes["vote"].to_numpy()
X_real = sm.add_constant(anes[["selfLR", "ClinLR", "DoleLR"]]).to_numpy()
sixth = np.arange(len(anes)) % 6
vote_rng = np.random.default_rng(4)
PREDICTORS = [0, 1, 2, 3, 6, 9, 12, 15, 18]


def predicted_chances(outcomes, training):
    """For each number of predictors: everyone's probability, from a fit to the training rows."""
    X_all = np.column_stack([X_real, vote_rng.normal(size=(len(anes), 15))])
    chances = []
    for count in PREDICTORS:
        X_some = X_all[:, : count + 1]
        model = sm.Logit(outcomes[training], X_some[training]).fit(disp=0)
        chances.append(model.predict(X_some))
    return np.array(chances)


on_training, on_others = [], []
for part in list(range(6)) * 5:
    costs = -stats.bernoulli.logpmf(votes, predicted_chances(votes, sixth == part))
    on_training.append(costs[:, sixth == part].mean(axis=1))
    on_others.append(costs[:, sixth != part].mean(axis=1))

plt.axvspan(3, 18, color="0.93", label="useless predictors")
plt.plot(PREDICTORS, np.mean(on_training, axis=0), "o-", label="training voters")
plt.plot(PREDICTORS, np.mean(on_others, axis=0), "s-", label="other voters")
plt.xticks(range(0, 19, 3))
plt.xlabel("Number of predictors")
plt.ylabel("Minus log-likelihood per voter")
plt.title("A logistic model underfits, then overfits")
plt.legend()
plt.show()

# %% [markdown]
# The first two predictors help on both sets of voters, and the third does little. After that the
# training error keeps falling while the error on the other voters climbs: the model grows more
# confident, for reasons that are pure chance.
#
# To split that error into bias and variance we need to know the truth, so we simulate once more. We
# take the three-predictor fit to all 944 voters as the true probabilities, draw new votes from
# them, and refit to 157 voters chosen at random. The decomposition holds for the squared error of a
# predicted probability, since its derivation never used normality. A 0/1 outcome with probability
# $p$ has noise of variance $p(1-p)$, and that takes the place of $\sigma^2$.

# %%
true_chances = sm.Logit(votes, X_real).fit(disp=0).predict(X_real)
vote_sd = stats.bernoulli.std(true_chances)

studies = np.array(  # indexed by study, model and voter
    [
        predicted_chances(vote_rng.binomial(1, true_chances), vote_rng.permutation(sixth) == 5)
        for _ in range(60)
    ]
)
logistic_parts = pd.DataFrame(0.0, index=PREDICTORS, columns=PARTS)
for position, count in enumerate(PREDICTORS):
    voters = zip(studies[:, position].T, true_chances, vote_sd, strict=True)
    logistic_parts.loc[count] = np.mean([bias_variance(*voter) for voter in voters], axis=0)

plt.axvspan(3, 18, color="0.93", label="useless predictors")
draw_parts(plt.gca(), logistic_parts, np.mean(vote_sd**2))
plt.xticks(range(0, 19, 3))
plt.xlabel("Number of predictors")
plt.ylabel("Squared error, averaged over voters")
plt.title("Real predictors remove bias; useless ones add variance")
plt.legend()
plt.show()

# %% [markdown]
# It is the same U. Leaving out a strong predictor costs bias, and each useless one adds a little
# variance, because it is one more coefficient to estimate from the same 157 voters.
#
# This is what the penalties of hw4 are for. With real data we cannot compute the bias, because we
# do not know $f$. But we can estimate the total error, either by scoring on rows that the fit has
# not seen, or by correcting the training score. For a model of about the right form with $k$
# coefficients and plenty of rows, the training log-likelihood is on average about $k$ higher than
# the same fit would earn on a new sample of the same size. AIC, $-2\ell + 2k$, takes exactly that
# head start away.

# %% [raw]
# # BEGIN QUESTION
# name: useless_predictors

# %% [markdown]
# ### Concept question: useless predictors
#
# A logistic model already has the right form and all the predictors that matter. You add five
# columns of random numbers, and refit it on the same few hundred rows. What should you expect?
# Choose all that apply.
#
# - **a.** Its log-likelihood on the training rows will be at least as high as before.
# - **b.** The five new coefficients will be estimated as exactly zero.
# - **c.** Its predictions will vary more from one training sample to another.
# - **d.** Its error on new rows will rise, mainly through a larger squared bias.
# - **e.** The irreducible error will stay just as it was before.

# %% [raw]
# # BEGIN SOLUTION

# %%
useless_predictors = ["a", "c", "e"]  # SOLUTION

# %% [raw]
# # END SOLUTION

# %% [raw]
# # END QUESTION

# %% [raw]
# # BEGIN QUESTION
# name: report_on_the_powder
# manual: true

# %% [markdown]
# ### Written question: a report on the powder
#
# A technician writes about the powder of section 1: "The drug's coefficient is positive, and adding
# the drug to the model raised $R^2$, so the powder contains the drug. To be thorough, we should
# always fit every spectrum in the library: that gives an $R^2$ of 1."
#
# Reply in five to seven sentences, as someone who does not know how the powder was mixed. Say why
# neither piece of evidence shows that the drug is present, with a number from this notebook. Say
# what fitting the whole library does to bias and to variance, and propose a better way to decide.

# %% [raw]
# # BEGIN SOLUTION

# %% [markdown]
# An absent substance almost never gets a coefficient of exactly zero, because the fit uses it to
# follow the noise, and about half the time the coefficient is positive. With this instrument,
# drug-free powders give coefficients with a standard deviation of about 0.04, so our 0.05 is
# well within what chance produces. The rise in $R^2$ is no evidence either, since $R^2$ on the
# training data cannot fall when a column is added. Fitting the whole library reaches 1 only because
# 40 coefficients can match any 40 numbers. Substances that are absent remove no bias and each adds
# variance, so that fit predicts new measurements worse than caffeine and sugar alone do. It would
# be better to measure the powder several more times, and see whether the drug's coefficient stays
# well above zero compared with its standard error, and whether including it improves predictions of
# the measurements that were not used in the fit.

# %% [raw]
# # END SOLUTION

# %% [raw]
# # END QUESTION

# %% [markdown]
# ## Summary
#
# - A fit uses every column it is given to follow the noise, so training error and $R^2$ never get
#   worse as terms are added. They cannot choose a model.
# - A prediction is a **random variable**: another sample would have given another.
# - For a new outcome, **expected MSE = bias² + variance + $\sigma^2$**.
# - **Underfitting** is bias: the error is high on old and new data alike, and more rows will not
#   help. **Overfitting** is variance: the error is low in training and high on new data, and more
#   rows or fewer terms will help.
# - The error on new data is typically U-shaped in the model's flexibility, for logistic regression
#   as for least squares.
#
# In hw6 you will put this to work: choose a model on one part of a survey, and judge it on a part
# that it has never seen.
