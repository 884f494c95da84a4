from otter.test_files import test_case

OK_FORMAT = False

name = "fit"
points = None

@test_case(points=None, hidden=False)
def test_fit(env):
    import labkit.notebook
    labkit.notebook.require('fit', env)

