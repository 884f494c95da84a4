from otter.test_files import test_case

OK_FORMAT = False

name = "comparable_scores"
points = None

@test_case(points=None, hidden=False)
def test_comparable_scores(env):
    import labkit.notebook
    labkit.notebook.require('comparable_scores', env)

