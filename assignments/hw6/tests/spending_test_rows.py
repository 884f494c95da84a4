from otter.test_files import test_case

OK_FORMAT = False

name = "spending_test_rows"
points = None

@test_case(points=None, hidden=False)
def test_spending_test_rows(env):
    import labkit.notebook
    labkit.notebook.require('spending_test_rows', env)

