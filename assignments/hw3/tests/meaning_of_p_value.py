from otter.test_files import test_case

OK_FORMAT = False

name = "meaning_of_p_value"
points = None

@test_case(points=None, hidden=False)
def test_meaning_of_p_value(env):
    import labkit.notebook
    labkit.notebook.require('meaning_of_p_value', env)

