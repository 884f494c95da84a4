from otter.test_files import test_case

OK_FORMAT = False

name = "by_aic"
points = None

@test_case(points=None, hidden=False)
def test_by_aic(env):
    import labkit.notebook
    labkit.notebook.require('by_aic', env)

