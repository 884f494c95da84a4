from otter.test_files import test_case

OK_FORMAT = False

name = "lr_test"
points = None

@test_case(points=None, hidden=False)
def test_lr_test(env):
    import labkit.notebook
    labkit.notebook.require('lr_test', env)

