from otter.test_files import test_case

OK_FORMAT = False

name = "reading_an_auc"
points = None

@test_case(points=None, hidden=False)
def test_reading_an_auc(env):
    import labkit.notebook
    labkit.notebook.require('reading_an_auc', env)

