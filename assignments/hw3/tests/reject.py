from otter.test_files import test_case

OK_FORMAT = False

name = "reject"
points = None

@test_case(points=None, hidden=False)
def test_reject(env):
    import labkit.notebook
    labkit.notebook.require('reject', env)

