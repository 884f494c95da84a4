from otter.test_files import test_case

OK_FORMAT = False

name = "spotting_separation"
points = None

@test_case(points=None, hidden=False)
def test_spotting_separation(env):
    import labkit.notebook
    labkit.notebook.require('spotting_separation', env)

