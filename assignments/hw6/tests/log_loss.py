from otter.test_files import test_case

OK_FORMAT = False

name = "log_loss"
points = None

@test_case(points=None, hidden=False)
def test_log_loss(env):
    import labkit.notebook
    labkit.notebook.require('log_loss', env)

