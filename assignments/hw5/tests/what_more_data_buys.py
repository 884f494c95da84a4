from otter.test_files import test_case

OK_FORMAT = False

name = "what_more_data_buys"
points = None

@test_case(points=None, hidden=False)
def test_what_more_data_buys(env):
    import labkit.notebook
    labkit.notebook.require('what_more_data_buys', env)

