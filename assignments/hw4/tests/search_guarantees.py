from otter.test_files import test_case

OK_FORMAT = False

name = "search_guarantees"
points = None

@test_case(points=None, hidden=False)
def test_search_guarantees(env):
    import labkit.notebook
    labkit.notebook.require('search_guarantees', env)

