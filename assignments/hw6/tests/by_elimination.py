from otter.test_files import test_case

OK_FORMAT = False

name = "by_elimination"
points = None

@test_case(points=None, hidden=False)
def test_by_elimination(env):
    import labkit.notebook
    labkit.notebook.require('by_elimination', env)

