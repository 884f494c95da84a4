from otter.test_files import test_case

OK_FORMAT = False

name = "reading_llr_p_value"
points = None

@test_case(points=None, hidden=False)
def test_reading_llr_p_value(env):
    import labkit.notebook
    labkit.notebook.require('reading_llr_p_value', env)

