from otter.test_files import test_case

OK_FORMAT = False

name = "counting_df"
points = None

@test_case(points=None, hidden=False)
def test_counting_df(env):
    import labkit.notebook
    labkit.notebook.require('counting_df', env)

