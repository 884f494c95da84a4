from otter.test_files import test_case

OK_FORMAT = False

name = "useless_predictors"
points = None

@test_case(points=None, hidden=False)
def test_useless_predictors(env):
    import labkit.notebook
    labkit.notebook.require('useless_predictors', env)

