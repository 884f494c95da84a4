from otter.test_files import test_case

OK_FORMAT = False

name = "bic"
points = None

@test_case(points=None, hidden=False)
def test_bic(env):
    import labkit.notebook
    labkit.notebook.require('bic', env)

