from otter.test_files import test_case

OK_FORMAT = False

name = "sigmoid"
points = None

@test_case(points=None, hidden=False)
def test_sigmoid(env):
    import labkit.notebook
    labkit.notebook.require('sigmoid', env)

