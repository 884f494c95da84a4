"""The error for a user's own mistakes, which the command line shows without a traceback."""


class UserError(Exception):
    """Something that the user can mend. The message names the cause, and says what to do."""
