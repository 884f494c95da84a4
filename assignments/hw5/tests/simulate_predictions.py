from otter.test_files import test_case

OK_FORMAT = False

name = "simulate_predictions"
points = None

@test_case(points=None, hidden=False)
def test_simulate_predictions(env):
    import labkit.notebook
    labkit.notebook.require('simulate_predictions', env)

