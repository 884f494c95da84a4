from otter.test_files import test_case

OK_FORMAT = False

name = "bernoulli_mle"
points = None

@test_case(points=None, hidden=False)
def test_bernoulli_mle(env):
    import labkit.notebook
    labkit.notebook.require('bernoulli_mle', env)

