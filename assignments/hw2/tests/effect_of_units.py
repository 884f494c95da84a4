from otter.test_files import test_case

OK_FORMAT = False

name = "effect_of_units"
points = None

@test_case(points=None, hidden=False)
def test_effect_of_units(env):
    import labkit.notebook
    labkit.notebook.require('effect_of_units', env)

