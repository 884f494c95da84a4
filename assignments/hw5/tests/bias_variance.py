from otter.test_files import test_case

OK_FORMAT = False

name = "bias_variance"
points = None

@test_case(points=None, hidden=False)
def test_bias_variance(env):
    import labkit.notebook
    labkit.notebook.require('bias_variance', env)

