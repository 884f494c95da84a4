from otter.test_files import test_case

OK_FORMAT = False

name = "rising_r_squared"
points = None

@test_case(points=None, hidden=False)
def test_rising_r_squared(env):
    import labkit.notebook
    labkit.notebook.require('rising_r_squared', env)

