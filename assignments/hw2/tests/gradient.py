from otter.test_files import test_case

OK_FORMAT = False

name = "gradient"
points = None

@test_case(points=None, hidden=False)
def test_gradient(env):
    import labkit.notebook
    labkit.notebook.require('gradient', env)

