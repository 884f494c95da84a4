from otter.test_files import test_case

OK_FORMAT = False

name = "why_rules_disagree"
points = None

@test_case(points=None, hidden=False)
def test_why_rules_disagree(env):
    import labkit.notebook
    labkit.notebook.require('why_rules_disagree', env)

