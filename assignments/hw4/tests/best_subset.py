from otter.test_files import test_case

OK_FORMAT = False

name = "best_subset"
points = None

@test_case(points=None, hidden=False)
def test_best_subset(env):
    import labkit.notebook
    labkit.notebook.require('best_subset', env)

