# %% [markdown]
# # hw3: The likelihood-ratio test
#
# Add a predictor to a logistic regression and the fit improves. It improves if the predictor is
# important, and it improves if the predictor is a column of random numbers. So "the larger model
# fits better" is never news. The question is whether it fits better *by more than luck would
# explain*, and the **likelihood-ratio test** answers it. By the end of this assignment you will be
# able to
#
# - tell whether two models are nested, and state the hypotheses that compare them;
# - turn two log-likelihoods into a statistic and a p-value, and say where the chi-squared
#   distribution comes from;
# - test several coefficients at once, such as all the levels of a category;
# - word a conclusion that claims no more than the test shows, and read the tests in a summary
#   table.
#
# Allow two to three hours. You need the ideas of a log-likelihood (hw1) and a standard error (hw2),
# but none of your code from them: from here on we fit with statsmodels. Run the cells in order, and
# where you see **Predict**, commit to an answer before you run the next cell. Throughout, $\log$ is
# the natural logarithm. In an exercise, "not allowed" covers calls made while that function runs,
# not imports or the rest of the notebook.

# %%
import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import statsmodels.api as sm
import statsmodels.formula.api as smf
from scipy import special, stats

plt.style.use("tableau-colorblind10")

# %% [markdown]
# ## 1. Better, or only luckier?
#
# We return to the 944 people who said before the 1996 US presidential election whether they
# expected to vote for Bob Dole (`vote` is 1) or Bill Clinton (`vote` is 0). A person's `party`
# (Democrat, Independent or Republican) says a great deal about their vote. Once we know it, does
# their `age` add anything?
#
# In statsmodels a model is a **formula**: the response, a `~`, and the **terms** joined by `+`. The
# intercept is included without being asked for, and `"vote ~ 1"` is the model with nothing else. A
# text column becomes one indicator for each level but the first. A fitted model holds its
# coefficients in `.params`, its maximised log-likelihood in `.llf`, and the number of rows it used
# in `.nobs`.
#
# *Data: The American National Election Studies, 1996.*

# %%
anes = pd.read_csv("data/anes96.csv")
party_only = smf.logit("vote ~ party", data=anes).fit(disp=False)  # disp=False: fit quietly
with_age = smf.logit("vote ~ party + age", data=anes).fit(disp=False)

print(with_age.params.round(4).to_string())
print(f"\nvote ~ party        log-likelihood {party_only.llf:.3f}")
print(f"vote ~ party + age  log-likelihood {with_age.llf:.3f}")

# %% [markdown]
# Age raises the log-likelihood by 2.306. Is that a lot? For a yardstick, let us try predictors that
# we *know* to be useless, because we make them up.
#
# **Predict.** We add a column of random numbers to `vote ~ party`, ten times over. In how many of
# the ten will the log-likelihood go down?

# %%
rng = np.random.default_rng(1996)
for attempt in range(1, 11):
    padded = anes.assign(noise=rng.normal(size=len(anes)))
    with_noise = smf.logit("vote ~ party + noise", data=padded).fit(disp=False)
    print(f"noise column {attempt:>2}: change {with_noise.llf - party_only.llf:+.4f}")

# %% [markdown]
# In none. The larger model can always set the new coefficient to zero and tie with the smaller one,
# so its *best* fit cannot be worse. In any finite sample the noise happens to line up a little with
# the outcome, and the fit takes advantage of that. Most such gains are small, but a lucky column
# can rival age. To judge a gain of 2.306, we need the whole distribution of the gains that luck
# produces.
#
# ## 2. Nested models and their hypotheses
#
# That argument worked because one model was a special case of the other. A **reduced** model is
# **nested** in a **full** model if fixing some of the full model's coefficients, usually at zero,
# turns it into the reduced one. With $p$ for the probability of voting for Dole, ours are
#
# $$\text{reduced:}\quad \operatorname{logit}(p) = \beta_0 +
# \beta_1\,\text{Independent} + \beta_2\,\text{Republican},$$
#
# $$\text{full:}\quad \operatorname{logit}(p) = \beta_0 +
# \beta_1\,\text{Independent} + \beta_2\,\text{Republican} + \beta_3\,\text{age}.$$
#
# Choosing between them is then a question about the extra coefficients:
#
# - The **null hypothesis** $H_0$ says that the reduced model is enough: *every* extra coefficient
#   is zero. Here, $\beta_3 = 0$.
# - The **alternative** $H_1$ says that *at least one* extra coefficient is not zero. Here,
#   $\beta_3 \ne 0$.
#
# Both are about the population's coefficients, not our estimates, which are almost never exactly
# zero. And both keep the shared terms: we ask whether age matters *among people of the same party*.
#
# The number of coefficients that $H_0$ fixes is the test's **degrees of freedom**. If the models
# have $k_\text{reduced}$ and $k_\text{full}$ coefficients,
#
# $$\text{df} = k_\text{full} - k_\text{reduced},$$
#
# which here is $4 - 3 = 1$.

# %% [raw]
# # BEGIN QUESTION
# name: nested_pairs

# %% [markdown]
# ### Concept question: which models are nested?
#
# In which pairs is the first model nested in the second? All are fitted to the same rows. Choose
# all that apply, and answer with a list of letters, like `["y", "z"]`.
#
# - **a.** `vote ~ age` and `vote ~ party + educ + income`
# - **b.** `vote ~ income + age` and `vote ~ age + party + income`
# - **c.** `vote ~ party + age` and `vote ~ party + income`
# - **d.** `vote ~ age + educ` and `vote ~ age + party + income`
# - **e.** `vote ~ 1` and `vote ~ party + educ`

# %% [raw]
# # BEGIN SOLUTION

# %%
nested_pairs = ["b", "e"]  # SOLUTION

# %% [raw]
# # END SOLUTION

# %% [raw]
# # END QUESTION

# %% [markdown]
# ## 3. How large a gain does luck produce?
#
# **Step 1: compare the likelihoods.** Let $L$ be a model's maximised likelihood and
# $\ell = \log L$. The ratio $L_\text{reduced} / L_\text{full}$ lies between 0 and 1, and a small
# ratio counts against the reduced model. We take its log and multiply by $-2$, to get the
# **likelihood-ratio statistic**
#
# $$G = -2 \log\frac{L_\text{reduced}}{L_\text{full}}
# = 2\,(\ell_\text{full} - \ell_\text{reduced}).$$
#
# $G$ is never negative, and now *large* values count against $H_0$. (Some programs report $-2\ell$
# as a model's *deviance*, so $G$ is also called the drop in deviance.) The reason for the 2 is
# about to appear.
#
# **Step 2: near its top, the hill is a parabola.** Suppose that there is one extra coefficient,
# $\beta$, with estimate $\hat\beta$. Hold it at some value, refit the others, and call the
# resulting log-likelihood $\ell(\beta)$. At $\hat\beta$ the slope of this curve is zero, and its
# second derivative can be shown to be $-1/\text{SE}^2$, with the standard error of hw2: the sharper
# the peak, the smaller the error. So Taylor's approximation is
#
# $$\ell(\beta) \approx \ell(\hat\beta) -
# \frac{1}{2}\left(\frac{\beta - \hat\beta}{\text{SE}}\right)^2.$$
#
# The next cell draws both sides for age. (An *offset* is a term whose coefficient we fix
# ourselves.)

# %%
estimate, error = with_age.params["age"], with_age.bse["age"]
slopes = np.linspace(-0.004, 0.03, 18)
heights = [
    smf.glm("vote ~ party", anes, family=sm.families.Binomial(), offset=b * anes["age"]).fit().llf
    for b in slopes
]
fine = np.linspace(-0.004, 0.03, 200)

plt.plot(fine, with_age.llf - ((fine - estimate) / error) ** 2 / 2, label="the parabola")
plt.plot(slopes, heights, ".", color="black", label="refitted log-likelihood")
plt.plot(estimate, with_age.llf, "*", color="C1", markersize=15, label="full model")
plt.plot(0, party_only.llf, "s", color="C1", markersize=9, label="reduced model")
plt.xlabel("Coefficient of age")
plt.ylabel("Log-likelihood")
plt.title("G is twice the drop from the star to the square")
plt.legend()
plt.show()

# %% [markdown]
# **Step 3: read off the drop.** The full model sits at $\hat\beta$ and the reduced model at
# $\beta = 0$. Put $\beta = 0$ in the parabola, and the 2 cancels the half:
#
# $$G = 2\,\big[\ell(\hat\beta) - \ell(0)\big]
# \approx \left(\frac{\hat\beta}{\text{SE}}\right)^2 = z^2.$$
#
# This is the $z$ of a summary table. If $H_0$ is true and the sample is large, $z$ is nearly
# standard normal. So $G$ behaves like the *square of a standard normal variable*.
#
# **Step 4: one square for each extra coefficient.** With several extra coefficients the hill falls
# away in several directions. The axes can be chosen so that the errors along them are independent,
# and each then adds a square of its own:
#
# $$G \approx Z_1^2 + Z_2^2 + \dots + Z_\text{df}^2 \qquad\text{if } H_0 \text{ is true.}$$
#
# The distribution of such a sum of independent squared standard normals is called **chi-squared**
# with df degrees of freedom, $\chi^2_\text{df}$. Each square has mean 1 and variance 2, so the sum
# has mean df and variance $2\,\text{df}$. A useless coefficient buys, on average, 1 unit of $G$, or
# half a unit of log-likelihood.
#
# We have sketched **Wilks' theorem**. What makes it so useful is all that the answer does *not*
# depend on. Once the sample is large, its exact size, the units and the values of the shared
# coefficients all drop out. Only df matters.
#
# ### The chi-squared density
#
# The density, in the exercise below, uses the **gamma function** $\Gamma$, which extends the
# factorial: $\Gamma(m) = (m-1)!$ for a whole number $m$, and $\Gamma(1/2) = \sqrt{\pi}$. Python has
# it as `special.gamma`. Like the factorial it grows very fast, and it overflows once its argument
# passes about 171, even where the density is an ordinary number. The cure is the one from hw1: work
# out the *log* of the whole formula on paper, and exponentiate last. `special.gammaln` gives
# $\log\Gamma$ without ever forming $\Gamma$.

# %% [raw]
# # BEGIN QUESTION
# name: chi2_pdf

# %% [markdown]
# ### Exercise 1: `chi2_pdf`
#
# Compute the chi-squared density from its formula.
#
# $$f(x) = \frac{x^{\text{df}/2 - 1}\; e^{-x/2}}{2^{\text{df}/2}\;\Gamma(\text{df}/2)}$$
#
# - `x` is a positive number, or a 1-D NumPy array of positive floats or integers. Work elementwise,
#   and return a number for a number and an array of the same shape for an array.
# - `df` is one integer, at least 1. It may be odd.
# - Be right to a relative error of $10^{-9}$. Most of the points are for `df` up to 30 and `x` up
#   to 60. A small share is for `df` up to 1000 and `x` up to 2000.
# - A `RuntimeWarning` on the way to a right value is fine, here and in every exercise.
# - You may use `math` and `scipy.special`. Not allowed: the ready-made distributions
#   `scipy.stats.chi2`, `scipy.stats.chi`, `scipy.stats.gamma` and `scipy.stats.erlang`.
#
# To check by hand: with `df = 2` the formula is $e^{-x/2}/2$, which is about 0.184 at `x = 2`.

# %% [raw]
# # BEGIN SOLUTION


# %%
def chi2_pdf(x, df):
    """The chi-squared density at x > 0, elementwise; the result has the shape of x.

    Not allowed here: chi2, chi, gamma and erlang of scipy.stats. scipy.special is fine.
    """
    # BEGIN SOLUTION
    half = df / 2
    # Top and bottom both overflow when df is large, but their logs do not.
    log_top = (half - 1) * np.log(x) - x / 2
    log_bottom = half * np.log(2) + special.gammaln(half)
    return np.exp(log_top - log_bottom)
    # END SOLUTION


# %% [raw]
# # END SOLUTION

# %% [raw]
# # END QUESTION

# %% [markdown]
# **Predict.** The square of one standard normal is usually small. Where will the density for df = 1
# be highest? What will happen to the peak, and to the lopsidedness, as more squares are added?

# %%
x_grid = np.linspace(0.02, 25, 500)
for squares, dashes in [(1, "-"), (2, "--"), (4, "-."), (10, ":")]:
    plt.plot(x_grid, chi2_pdf(x_grid, squares), dashes, linewidth=2, label=f"df = {squares}")
plt.ylim(0, 0.55)
plt.xlabel("x")
plt.ylabel("Density")
plt.title("The shapes of chi-squared, from your chi2_pdf")
plt.legend()
plt.show()

# %% [markdown]
# For df = 1 and 2 the density is highest at the left edge (for df = 1 it has no ceiling there).
# After that it has a peak at $\text{df} - 2$, which moves right while the curve spreads out and
# grows more symmetric, as sums do. So a statistic of 8 would be remarkable with 1 degree of freedom
# and quite ordinary with 10. **$G$ means nothing without its df.**
#
# ## 4. From a statistic to a decision
#
# The **p-value** is the probability, *if $H_0$ were true*, of a statistic at least as large as
# ours. It is the area under the density to the right of $G$. Only the right tail counts, yet the
# test is two-sided: a coefficient far from zero in either direction makes $G$ large.
#
# SciPy offers both areas: `stats.chi2.cdf` is the one to the left of a point, and `stats.chi2.sf`
# (the *survival function*) the one to the right. Each takes the point and then the degrees of
# freedom. On paper the two add up to 1.
#
# **Predict.** Will the two columns below agree all the way down?

# %%
for point in [10, 40, 70, 80, 300]:
    by_subtraction, directly = 1 - stats.chi2.cdf(point, 1), stats.chi2.sf(point, 1)
    print(f"x = {point:>3}: 1 - cdf = {by_subtraction:<12.4g} sf = {directly:.4g}")

# %% [markdown]
# A float keeps about 16 digits, so an area within $10^{-16}$ of 1 is rounded, and the subtraction
# leaves rubbish or nothing. The decision would be the same either way, but a p-value of 0 says
# "impossible", which is false. Statistics in the hundreds are common, and you will meet some below.

# %% [raw]
# # BEGIN QUESTION
# name: lr_test

# %% [markdown]
# ### Exercise 2: `lr_test`
#
# Carry out the test, given the two maximised log-likelihoods.
#
# $$G = 2\,(\ell_\text{full} - \ell_\text{reduced}),
# \qquad \text{p-value} = P\big(\chi^2_\text{df} \ge G\big)$$
#
# - `llf_reduced` and `llf_full` are numbers, and `df` is an integer, at least 1. You may rely on
#   `llf_reduced <= llf_full`; the two may be equal.
# - Return the pair `(statistic, p_value)`, each to an absolute error of $10^{-6}$. Do not round.
# - A share of the points is for the far tail: p-values down to $10^{-250}$ must be right to a
#   *relative* error of $10^{-6}$, so 0 will not do.
# - A small share is for large samples, with log-likelihoods as low as −100,000.
# - You may use anything in `scipy.stats` and `scipy.special`.
#
# To check by hand: with `df = 2` the tail area is $e^{-G/2}$. So log-likelihoods of −11 and −10
# give $G = 2$ and a p-value of about 0.368.

# %% [raw]
# # BEGIN SOLUTION


# %%
def lr_test(llf_reduced, llf_full, df):
    """The pair (statistic, p_value) of the likelihood-ratio test, each one number."""
    # BEGIN SOLUTION
    statistic = 2 * (llf_full - llf_reduced)
    return statistic, stats.chi2.sf(statistic, df)
    # END SOLUTION


# %% [raw]
# # END SOLUTION

# %% [raw]
# # END QUESTION

# %% [markdown]
# **Predict.** Age gained 2.306 in log-likelihood, on 1 degree of freedom. What is $G$? Recalling
# that $G \approx z^2$, and that $|z| > 1.96$ happens 5% of the time, will the p-value be above or
# below 0.05?

# %%
g_age, p_age = lr_test(party_only.llf, with_age.llf, 1)
print(f"likelihood ratio: G   = {g_age:.3f}, p-value {p_age:.4f}")
z_age = estimate / error
print(f"summary table:    z^2 = {z_age**2:.3f}, p-value {with_age.pvalues['age']:.4f}")

body, tail = np.linspace(0.1, 10, 300), np.linspace(g_age, 10, 100)
plt.plot(body, chi2_pdf(body, 1), label="your chi2_pdf, df = 1")
plt.fill_between(tail, chi2_pdf(tail, 1), color="C1", label=f"p-value: area {p_age:.3f}")
plt.axvline(g_age, color="black", linestyle="--", label=f"G = {g_age:.2f}")
plt.ylim(0, 0.2)
plt.xlabel("Statistic")
plt.ylabel("Density if age adds nothing")
plt.title("How often would luck do as well as age?")
plt.legend()
plt.show()

# %% [markdown]
# A useless predictor would do as well as age in about 3% of samples. The table's test, based on
# $z$, is called the **Wald test**. It uses the parabola where we used the real hill, and here the
# two nearly agree. When they disagree, as in small samples or near separation, the hill is not a
# parabola, and the likelihood-ratio test is usually the more trustworthy.
#
# To reach a decision we choose a **significance level** $\alpha$ *before* seeing the data, often
# 0.05, and reject $H_0$ when the p-value is below it. There are two ways to be wrong:
#
# | | $H_0$ is true | $H_0$ is false |
# |---|---|---|
# | **we reject** | Type I error: a false alarm | right |
# | **we do not reject** | right | Type II error: a miss |
#
# The level $\alpha$ is the rate of false alarms that we accept when $H_0$ is true. Lowering it
# means fewer false alarms and more misses.

# %% [raw]
# # BEGIN QUESTION
# name: reject

# %% [markdown]
# ### Exercise 3: `reject`
#
# Decide whether to reject the null hypothesis at the level `alpha`.
#
# - `p_value` is one number from 0 to 1, and `alpha` is one number strictly between 0 and 1.
# - Return `True` if the p-value is strictly below `alpha`, and `False` otherwise: a Boolean, not a
#   sentence.
# - A share of the points is for the boundary. Books differ, but in this course a p-value *equal* to
#   `alpha` does not reject, and one below it by however little does. Do not round.

# %% [raw]
# # BEGIN SOLUTION


# %%
def reject(p_value, alpha):
    """True if the null hypothesis is rejected at the level alpha, and False if it is not."""
    # BEGIN SOLUTION
    return p_value < alpha
    # END SOLUTION


# %% [raw]
# # END SOLUTION

# %% [raw]
# # END QUESTION

# %%
for level in [0.10, 0.05, 0.01]:
    print(f"alpha = {level:.2f}: reject 'age adds nothing'? {bool(reject(p_age, level))}")

# %% [markdown]
# The same evidence rejects at 0.05 and not at 0.01. That is why we fix $\alpha$ first, and report
# the p-value along with the decision.
#
# ### Wording the conclusion
#
# A conclusion names the question, what was held fixed, the numbers and the level:
#
# > Among voters of the same party, there is evidence at the 5% level that age is associated with
# > the vote (likelihood-ratio test, $G = 4.61$, df = 1, p = 0.032).
#
# At the 1% level we would write "there is *not enough evidence* that age is associated with the
# vote". We would not write "age has no effect". The test began by assuming $H_0$, and failing to
# refute an assumption does not prove it: the effect may be real and the sample too small.
#
# Nor does a rejection say that the effect is large, or that it is a cause. With enough data a
# trivial effect gets a tiny p-value. For its size, look at the coefficient and its confidence
# interval.

# %% [raw]
# # BEGIN QUESTION
# name: meaning_of_p_value

# %% [markdown]
# ### Concept question: what the p-value says
#
# The test for age gave a p-value of 0.032. Which is the right reading? Choose one, and answer with
# its letter in quotes, like `"z"`.
#
# - **a.** Given these data, there is about a 3% probability that age adds nothing once party is
#   known.
# - **b.** If the survey were repeated, age would be significant again in about 97% of the new
#   samples.
# - **c.** Once party is known, age accounts for about 3% of the variation that remains in the vote.
# - **d.** If age added nothing to party, about 3% of samples would show a gain at least this large.

# %% [raw]
# # BEGIN SOLUTION

# %%
meaning_of_p_value = "d"  # SOLUTION

# %% [raw]
# # END SOLUTION

# %% [raw]
# # END QUESTION

# %% [markdown]
# ## 5. Does it really work?
#
# Wilks' theorem is an approximation, and we only sketched it. So let us put it on trial, in a world
# where $H_0$ is true by construction. We add **three** columns of noise to `vote ~ party`, run your
# test, and repeat 1,000 times. To save time we hand statsmodels arrays in place of a formula; the
# cell takes a few seconds.
#
# **Predict.** What will the average of the 1,000 statistics be? How many of the tests will reject
# at $\alpha = 0.05$? And will the p-values pile up near 0, near 1, or nowhere?

# %%
rng = np.random.default_rng(3)
votes, party_columns = party_only.model.endog, party_only.model.exog
null_tests = []
for _ in range(1000):
    columns = np.column_stack([party_columns, rng.normal(size=(len(votes), 3))])
    null_tests.append(lr_test(party_only.llf, sm.Logit(votes, columns).fit(disp=False).llf, 3))
null_g, null_p = np.array(null_tests).T

print(f"average statistic: {null_g.mean():.2f}")
print(f"rejections at 0.05: {sum(reject(p, 0.05) for p in null_p)} of {len(null_p)}")

fig, (left, right) = plt.subplots(1, 2, figsize=(10, 4), layout="constrained")
left.hist(null_g, bins=np.arange(0, 25.1, 0.5), density=True, color="0.8", label="simulated")
left.plot(x_grid, chi2_pdf(x_grid, 3), label="your chi2_pdf, df = 3")
left.plot(x_grid, chi2_pdf(x_grid, 1), "--", label="the wrong df, 1")
left.set(xlabel="G", ylabel="Density", xlim=(0, 16), ylim=(0, 0.35))
left.set_title("Statistics when the null is true")
left.legend()
right.hist(null_p, bins=np.linspace(0, 1, 21), color="0.8", edgecolor="white", label="simulated")
right.axhline(50, label="uniform: 50 in each bar")
right.set(xlabel="p-value", ylabel="Number of tests", ylim=(0, 85), title="Their p-values")
right.legend()
plt.show()

# %% [markdown]
# The histogram follows the curve for df = 3, and its mean is close to 3. Judged against the curve
# for df = 1, many of these lucky gains would pass for discoveries. The p-values are spread evenly:
# under $H_0$ a p-value is as likely to land below 0.05 as above 0.95. The leftmost bar holds the
# false alarms, about one test in twenty, as $\alpha$ promised.
#
# That is also a warning. Try twenty useless predictors one at a time, and you should *expect* one
# to be "significant". A p-value means what it says only for a test that you chose before looking.
#
# ### You may have seen this before
#
# Linear regression compares nested models with the **F test**, and the logic is the same. Write RSS
# for the residual sum of squares and $n$ for the number of rows.
#
# | | Linear regression | Logistic regression |
# |---|---|---|
# | Lack of fit | RSS | $-2\ell$ |
# | Adding terms | never raises it | never raises it |
# | Null hypothesis | the extra coefficients are all 0 | the same |
# | Statistic | $F$, from the drop in RSS | $G$, the drop in $-2\ell$ |
# | Distribution under $H_0$ | $F$, exact if the errors are normal | $\chi^2$, in large samples |
# | With one extra coefficient | $F = t^2$ | $G \approx z^2$ |
#
# $$F = \frac{(\text{RSS}_\text{reduced} - \text{RSS}_\text{full}) \,/\, \text{df}}
# {\text{RSS}_\text{full} \,/\, (n - k_\text{full})}$$
#
# The denominator of $F$ estimates the variance of the errors. We need no such thing, because a
# yes/no outcome's variance, $p(1-p)$, is fixed by its probability. In large samples,
# $\text{df} \times F$ follows the same $\chi^2_\text{df}$ under $H_0$ as $G$ does.
#
# ## 6. Two traps in real data
#
# ### A category is several coefficients
#
# Can we tell a penguin's sex from its weight? Three species were measured near Palmer Station,
# Antarctica, and we ask whether `species` adds anything to `body_mass_g`. The cell fits *one* model
# twice, changing only which species is the baseline.
#
# **Predict.** Which will change: the log-likelihood, the p-value on the Chinstrap row, both or
# neither?
#
# *Data: Horst, Hill and Gorman (2020), palmerpenguins; collected by Palmer Station Antarctica
# LTER.*

# %%
penguins = pd.read_csv("data/penguins.csv")
for baseline in ["Adelie", "Gentoo"]:
    term = f"C(species, Treatment('{baseline}'))"
    result = smf.logit(f"male ~ body_mass_g + {term}", data=penguins).fit(disp=False)
    wald = result.pvalues[f"{term}[T.Chinstrap]"]
    print(f"baseline {baseline}: log-likelihood {result.llf:.3f}, Chinstrap's p-value {wald:.2g}")

# %% [markdown]
# The fit is the same, but Chinstrap goes from unremarkable to overwhelming. Each row of a summary
# compares one level *with the baseline*, and the baseline is an accident of the alphabet. No single
# row answers "does species matter?". For that we drop all of its indicators together and use the
# likelihood-ratio test, which does not depend on the baseline. A term with $m$ levels has $m - 1$
# indicators, so it brings $m - 1$ degrees of freedom. **Count coefficients, not terms.**

# %% [raw]
# # BEGIN QUESTION
# name: counting_df

# %% [markdown]
# ### Concept question: counting degrees of freedom
#
# A study of 500 patients compares `recovered ~ age + sex` with
# `recovered ~ age + sex + dose + hospital`. Both `age` and `dose` are numbers, `sex` is text with
# two levels, and `hospital` is text with four. How many degrees of freedom has the likelihood-ratio
# test? Choose one.
#
# - **a.** 2
# - **b.** 4
# - **c.** 5
# - **d.** 6
# - **e.** 493

# %% [raw]
# # BEGIN SOLUTION

# %%
counting_df = "b"  # SOLUTION

# %% [raw]
# # END SOLUTION

# %% [raw]
# # END QUESTION

# %% [markdown]
# ### Both models must see the same rows
#
# Statsmodels' formulas drop any row with a missing value in a column that the model uses, and they
# do it silently. The election data have no gaps, so we make some: we blank out every twentieth
# person's `TVnews`, the number of times a week that they watch the news.
#
# **Predict.** Suppose that `TVnews` is useless. The full model will now have 48 rows fewer than the
# reduced one. Each row adds a negative term to a log-likelihood, so what will happen to $G$?

# %%
gappy = anes.assign(TVnews=anes["TVnews"].mask(anes.index % 20 == 0))
with_news = smf.logit("vote ~ party + TVnews", data=gappy).fit(disp=False)

print(f"vote ~ party           {party_only.nobs:.0f} rows, log-likelihood {party_only.llf:.2f}")
print(f"vote ~ party + TVnews  {with_news.nobs:.0f} rows, log-likelihood {with_news.llf:.2f}")
g_careless, p_careless = lr_test(party_only.llf, with_news.llf, 1)
print(f"a careless test: G = {g_careless:.2f}, p-value {p_careless:.2g}")

# %% [markdown]
# It looks like a discovery, but the full model has merely been excused 48 rows. Log-likelihoods can
# be compared only on the same data, and equal *numbers* of rows are not enough: they must be the
# same rows. So choose the rows first, and fit both models to them. Keep every row that the full
# model can use, and no other. A gap in a column that neither model uses is no reason to throw a row
# away.

# %% [raw]
# # BEGIN QUESTION
# name: compare_models

# %% [markdown]
# ### Exercise 4: `compare_models`
#
# Fit two nested logistic models to the same rows, and test one against the other.
#
# - `data` is a DataFrame of up to 1,000 rows, and `response` names its column of 0s and 1s.
#   `reduced` and `full` are lists of column names, each of which can go into a formula as it
#   stands. Both models have an intercept.
# - `full` holds every term of `reduced`, in any order, and at least one more. `reduced` may be
#   empty, which means the intercept alone.
# - A numeric column is one coefficient, even if it holds whole numbers. A text column is
#   categorical, with the levels that occur *in the rows you use*; at least two always do.
#   `len(model.params)` counts a fitted model's coefficients.
# - Any column may have missing values, the response too. Fit **both** models to exactly the rows
#   that are complete for `response` and all of `full`. Other columns must not affect the result.
# - The index of `data` has no repeats, but it need not be 0, 1, 2, ...
# - Return `(statistic, df, p_value)`: the statistic to an absolute error of $10^{-4}$, `df`
#   exactly, and the p-value to a relative error of $10^{-3}$, however small it is. Do not round. If
#   the extra terms add nothing, $G$ may come out a hair below 0. That is harmless, and the p-value
#   is then 1.
# - Use statsmodels, by formulas or by arrays, and your own `lr_test`. You may rely on both models
#   having a finite MLE, which statsmodels finds with its default settings.
#
# Each of these demands has its share of the points, so get the plain case working first.

# %% [raw]
# # BEGIN SOLUTION


# %%
def compare_models(data, response, reduced, full):
    """(statistic, df, p_value), both models being fitted on the rows complete for the full one.

    data: a DataFrame; response: a column's name; reduced, full: lists of column names.
    """
    # BEGIN SOLUTION
    rows = data.dropna(subset=[response, *full])

    def fitted(terms):
        right_side = " + ".join(["1", *terms])  # the 1 keeps it a formula when there are no terms
        return smf.logit(f"{response} ~ {right_side}", data=rows).fit(disp=False)

    smaller, larger = fitted(reduced), fitted(full)
    df = len(larger.params) - len(smaller.params)
    statistic, p_value = lr_test(smaller.llf, larger.llf, df)
    return statistic, df, p_value
    # END SOLUTION


# %% [raw]
# # END SOLUTION

# %% [raw]
# # END QUESTION

# %% [markdown]
# **Predict.** The first test below should repeat our result for age. What df will each of the
# others have? And will `TVnews` survive a fair comparison?

# %%
comparisons = [
    (anes, "vote", ["party"], ["age"]),
    (gappy, "vote", ["party"], ["TVnews"]),
    (penguins, "male", [], ["species"]),
    (penguins, "male", ["body_mass_g"], ["species"]),
    (anes, "vote", ["party", "selfLR"], ["age"]),
    (anes, "vote", ["party", "selfLR"], ["age", "educ", "TVnews"]),
]
for frame, outcome, kept, added in comparisons:
    g, degrees, p = compare_models(frame, outcome, kept, kept + added)
    label = f"{outcome} ~ {' + '.join(kept) or 1}, adding {', '.join(added)}"
    print(f"{label:<48} G = {g:6.2f}  df = {degrees:.0f}  p = {p:.2g}")

# %% [markdown]
# On the same rows, the evidence for `TVnews` is gone.
#
# The penguins show that **a test is about a term in a model, not about the term alone**. By itself,
# species says next to nothing about sex (p = 0.98), since each species is about half male. Beside
# weight it matters enormously ($G = 184.55$ on 2 df): 4.5 kg is heavy for an Adelie and light for a
# Gentoo.
#
# It can go the other way too. Age was significant beside party, but is not once we also know
# `selfLR`, a person's self-placement from liberal to conservative. The last line tests three terms
# at once, and finds too little evidence that any of their coefficients differs from zero.
#
# ### When to distrust the p-value
#
# The chi-squared curve is an approximation, and it rests on conditions that no code can check in
# full.
#
# 1. The models are **nested**, and fitted by maximum likelihood to the **same rows**. A clearly
#    negative $G$ means that this has failed, or that the models are swapped. With df = 0 there is
#    nothing to test.
# 2. The outcomes are **independent**, and the full model has a reasonable form.
# 3. The sample is **large** for the model, and there is no separation. A rough guide is ten of the
#    rarer outcome for each coefficient. With fewer, simulate the null distribution.
#
# ## 7. Reading a summary table
#
# Often you will have someone else's table and no data. This one comes from a survey in which 679
# people gave an opinion, and 249 were in favour. The model is `favour ~ party + sex + age`. Party
# has five levels, with Democrat as the baseline, the baseline for sex is female, and age is in
# years.
#
# *Figures: a fit to the Pew Research Center's February 2017 Political Survey.*
#
# | No. Observations | Df Model | Log-Likelihood | LL-Null | Pseudo R-squ. | LLR p-value |
# |---|---|---|---|---|---|
# | 679 | 6 | −284.94 | −446.23 | 0.3614 | 1.185e-66 |
#
# | | coef | std err |
# |---|---|---|
# | Intercept | −4.5635 | 0.465 |
# | party: Independent | 2.2604 | 0.312 |
# | party: No preference | 2.5881 | 0.680 |
# | party: Other party | 4.0865 | 1.212 |
# | party: Republican | 4.2985 | 0.341 |
# | sex: Male | 0.7288 | 0.217 |
# | age | 0.0272 | 0.006 |
#
# The header holds a complete likelihood-ratio test. `Log-Likelihood` belongs to this model,
# `LL-Null` to the model with only an intercept, and `Df Model` counts the slopes, which are the
# coefficients that the second model lacks.
#
# **Predict.** Work out $G$ from the header. Then see whether your function recovers the
# `LLR p-value`.

# %%
g_survey, p_survey = lr_test(-446.23, -284.94, 6)
print(f"G = {g_survey:.2f}, p-value {p_survey:.3g}")

# %% [markdown]
# It does, as nearly as the rounded log-likelihoods allow. A fitted model holds this number as
# `.llr_pvalue`, and it is tempting to use it for any comparison. But its reduced model is *always*
# the intercept alone. For `vote ~ party + age` it is astronomically small because of party, and it
# would be so even if age were noise.
#
# Each row gives a Wald test of one coefficient, with all the others kept. For Male,
# $z = 0.7288 / 0.217 \approx 3.36$, so dropping sex would give a $G$ of roughly
# $3.36^2 \approx 11.3$, far beyond the 5% cut-off of $1.96^2 \approx 3.84$. The coefficient gives
# the size: a man's odds of being in favour are estimated at $e^{0.7288} \approx 2.07$ times those
# of a woman of the same party and age. Notice also the wide standard error of Other party, the
# usual sign of a level with few people in it.

# %% [raw]
# # BEGIN QUESTION
# name: reading_llr_p_value

# %% [markdown]
# ### Concept question: what the table can tell you
#
# Which statements about the survey table are right? Choose all that apply, and answer with a list
# of letters.
#
# - **a.** The `LLR p-value` is strong evidence that at least one of the six slopes is not zero.
# - **b.** The `LLR p-value` is strong evidence that each of the three terms is needed in the model.
# - **c.** A likelihood-ratio test for dropping party needs a log-likelihood that is not shown here.
# - **d.** The Republican row tests whether Republicans differ from Democrats of the same sex and
#   age.
# - **e.** The `LLR p-value` is strong evidence that the log-odds really are a straight line in age.

# %% [raw]
# # BEGIN SOLUTION

# %%
reading_llr_p_value = ["a", "c", "d"]  # SOLUTION

# %% [raw]
# # END SOLUTION

# %% [raw]
# # END QUESTION

# %% [markdown]
# One last test is yours to report. `income` is a household's income band, from 1 to 24, which we
# treat as a number. The test is of income beside party. For contrast, the cell also tests income
# alone.

# %%
for label, kept in [("income beside party", ["party"]), ("income alone", [])]:
    g, degrees, p = compare_models(anes, "vote", kept, [*kept, "income"])
    print(f"{label:<20} G = {g:5.2f}  df = {degrees:.0f}  p = {p:#.2g}")

# %% [raw]
# # BEGIN QUESTION
# name: report_the_income_test
# manual: true

# %% [markdown]
# ### Written question: report the test for income
#
# Before seeing the data, you and a colleague agreed to test income beside party at $\alpha = 0.05$.
# Your colleague now wants to write: "We proved that income has nothing to do with how people vote."
#
# Write a better report, in four to six sentences. State the two hypotheses, saying what is held
# fixed. Give the statistic, its degrees of freedom, the p-value and your decision, and say what
# that p-value is the probability of. Then explain what is wrong with your colleague's sentence.

# %% [raw]
# # BEGIN SOLUTION

# %% [markdown]
# We tested the null hypothesis that the coefficient of income is zero in a model that also holds
# party, against the alternative that it is not zero. The likelihood-ratio test gave $G = 3.53$ on 1
# degree of freedom and a p-value of 0.060, so at the 5% level we do not reject the null hypothesis.
# If income added nothing to party, about 6% of samples would show a gain in log-likelihood at least
# this large. So there is not enough evidence that income is associated with the vote among people
# of the same party. That is no proof that it is not, since a modest effect could easily be missed
# in a sample of this size. Nor does the test say that income has nothing to do with the vote: on
# its own it is strongly associated ($G = 35.6$), but we held party fixed.

# %% [raw]
# # END SOLUTION

# %% [raw]
# # END QUESTION

# %% [markdown]
# ## Summary
#
# - Adding terms never lowers the maximised log-likelihood, so a gain has to be judged against luck.
# - For **nested** models on the **same rows**, the statistic is
#   $G = 2\,(\ell_\text{full} - \ell_\text{reduced})$. If the extra coefficients are all zero, it is
#   approximately **chi-squared**, with one degree of freedom for each of them.
# - The **p-value** is the area to the right of $G$. Below $\alpha$, we have evidence that at least
#   one extra coefficient is not zero. Otherwise we lack evidence, which is not proof of no effect.
# - Test a category as a whole. A summary's rows test one coefficient each, and its `LLR p-value`
#   tests all the slopes at once.
#
# The test cannot compare `vote ~ party + age` with `vote ~ party + income`, for neither is nested
# in the other, and it was not made for sifting dozens of candidates. In hw4 you will meet two
# scores that can do both.
