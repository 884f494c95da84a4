from otter.test_files import test_case

OK_FORMAT = False

name = "logit"
points = None

@test_case(points=None, hidden=False)
def test_logit(env):
    import labkit.notebook
    labkit.notebook.require('logit', env)

