from otter.test_files import test_case

OK_FORMAT = False

name = "r_squared"
points = None

@test_case(points=None, hidden=False)
def test_r_squared(env):
    import labkit.notebook
    labkit.notebook.require('r_squared', env)

