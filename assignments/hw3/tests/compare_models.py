from otter.test_files import test_case

OK_FORMAT = False

name = "compare_models"
points = None

@test_case(points=None, hidden=False)
def test_compare_models(env):
    import labkit.notebook
    labkit.notebook.require('compare_models', env)

