from otter.test_files import test_case

OK_FORMAT = False

name = "auc"
points = None

@test_case(points=None, hidden=False)
def test_auc(env):
    import labkit.notebook
    labkit.notebook.require('auc', env)

