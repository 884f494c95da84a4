from otter.test_files import test_case

OK_FORMAT = False

name = "model_score"
points = None

@test_case(points=None, hidden=False)
def test_model_score(env):
    import labkit.notebook
    labkit.notebook.require('model_score', env)

