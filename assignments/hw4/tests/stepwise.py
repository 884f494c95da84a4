from otter.test_files import test_case

OK_FORMAT = False

name = "stepwise"
points = None

@test_case(points=None, hidden=False)
def test_stepwise(env):
    import labkit.notebook
    labkit.notebook.require('stepwise', env)

