from otter.test_files import test_case

OK_FORMAT = False

name = "chi2_pdf"
points = None

@test_case(points=None, hidden=False)
def test_chi2_pdf(env):
    import labkit.notebook
    labkit.notebook.require('chi2_pdf', env)

