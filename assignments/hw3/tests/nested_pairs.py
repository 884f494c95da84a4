from otter.test_files import test_case

OK_FORMAT = False

name = "nested_pairs"
points = None

@test_case(points=None, hidden=False)
def test_nested_pairs(env):
    import labkit.notebook
    labkit.notebook.require('nested_pairs', env)

