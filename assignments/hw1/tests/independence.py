from otter.test_files import test_case

OK_FORMAT = False

name = "independence"
points = None

@test_case(points=None, hidden=False)
def test_independence(env):
    import labkit.notebook
    labkit.notebook.require('independence', env)

