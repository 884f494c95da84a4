from otter.test_files import test_case

OK_FORMAT = False

name = "why_logs"
points = None

@test_case(points=None, hidden=False)
def test_why_logs(env):
    import labkit.notebook
    labkit.notebook.require('why_logs', env)

