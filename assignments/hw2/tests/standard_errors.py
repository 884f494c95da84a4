from otter.test_files import test_case

OK_FORMAT = False

name = "standard_errors"
points = None

@test_case(points=None, hidden=False)
def test_standard_errors(env):
    import labkit.notebook
    labkit.notebook.require('standard_errors', env)

