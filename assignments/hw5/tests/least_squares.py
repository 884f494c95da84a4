from otter.test_files import test_case

OK_FORMAT = False

name = "least_squares"
points = None

@test_case(points=None, hidden=False)
def test_least_squares(env):
    import labkit.notebook
    labkit.notebook.require('least_squares', env)

