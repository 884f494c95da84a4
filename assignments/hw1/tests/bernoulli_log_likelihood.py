from otter.test_files import test_case

OK_FORMAT = False

name = "bernoulli_log_likelihood"
points = None

@test_case(points=None, hidden=False)
def test_bernoulli_log_likelihood(env):
    import labkit.notebook
    labkit.notebook.require('bernoulli_log_likelihood', env)

