from otter.test_files import test_case

OK_FORMAT = False

name = "same_ranking"
points = None

@test_case(points=None, hidden=False)
def test_same_ranking(env):
    import labkit.notebook
    labkit.notebook.require('same_ranking', env)

