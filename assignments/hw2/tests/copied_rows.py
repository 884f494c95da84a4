from otter.test_files import test_case

OK_FORMAT = False

name = "copied_rows"
points = None

@test_case(points=None, hidden=False)
def test_copied_rows(env):
    import labkit.notebook
    labkit.notebook.require('copied_rows', env)

