"""The reasons for which the reference refuses to return a number."""


class ModelError(ValueError):
    """An argument is outside its domain, or the model has no answer."""


class ResponseError(ModelError):
    """The response holds something other than 0 and 1."""


class CollinearityError(ModelError):
    """The columns are linearly dependent, so the coefficients are not unique."""


class SeparationError(ModelError):
    """The predictors split the classes, so the likelihood has no finite maximum."""


class ConvergenceError(ModelError):
    """The ascent did not reach the maximum."""


class NotNestedError(ModelError):
    """The reduced model is not a special case of the full one."""
