from otter.test_files import test_case

OK_FORMAT = False

name = "price_of_a_term"
points = None

@test_case(points=None, hidden=False)
def test_price_of_a_term(env):
    import labkit.notebook
    labkit.notebook.require('price_of_a_term', env)

