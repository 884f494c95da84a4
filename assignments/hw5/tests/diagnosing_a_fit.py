from otter.test_files import test_case

OK_FORMAT = False

name = "diagnosing_a_fit"
points = None

@test_case(points=None, hidden=False)
def test_diagnosing_a_fit(env):
    import labkit.notebook
    labkit.notebook.require('diagnosing_a_fit', env)

