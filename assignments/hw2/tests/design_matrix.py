from otter.test_files import test_case

OK_FORMAT = False

name = "design_matrix"
points = None

@test_case(points=None, hidden=False)
def test_design_matrix(env):
    import labkit.notebook
    labkit.notebook.require('design_matrix', env)

