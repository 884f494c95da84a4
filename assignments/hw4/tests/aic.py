from otter.test_files import test_case

OK_FORMAT = False

name = "aic"
points = None

@test_case(points=None, hidden=False)
def test_aic(env):
    import labkit.notebook
    labkit.notebook.require('aic', env)

