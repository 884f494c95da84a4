from otter.test_files import test_case

OK_FORMAT = False

name = "reading_likelihood"
points = None

@test_case(points=None, hidden=False)
def test_reading_likelihood(env):
    import labkit.notebook
    labkit.notebook.require('reading_likelihood', env)

