from otter.test_files import test_case

OK_FORMAT = False

name = "train_test_split"
points = None

@test_case(points=None, hidden=False)
def test_train_test_split(env):
    import labkit.notebook
    labkit.notebook.require('train_test_split', env)

