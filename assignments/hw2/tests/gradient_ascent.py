from otter.test_files import test_case

OK_FORMAT = False

name = "gradient_ascent"
points = None

@test_case(points=None, hidden=False)
def test_gradient_ascent(env):
    import labkit.notebook
    labkit.notebook.require('gradient_ascent', env)

