from otter.test_files import test_case

OK_FORMAT = False

name = "pseudo_r2"
points = None

@test_case(points=None, hidden=False)
def test_pseudo_r2(env):
    import labkit.notebook
    labkit.notebook.require('pseudo_r2', env)

