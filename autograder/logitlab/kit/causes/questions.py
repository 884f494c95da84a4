"""For an edit that mends a line, the question that leads to it without giving it away."""

import ast
import re
from enum import StrEnum


class EditHint(StrEnum):
    """Each kind of edit, with what the student is asked about it."""

    MOVED_LINE = "Is it in the right place: in or out of the loop or branch, and early enough?"
    MOVED_TWO_LINES = "Do it and the next line belong in the loop, or before it?"
    REPEATED_CHANGE = (
        "The same change is needed more than once. Which name, routine, number or sign recurs? If "
        "it is a name, is it set to what you mean?"
    )
    REMOVED_STEP = "Does it do something that should not be done?"
    DOUBTFUL_STEP = "Is each step in it needed, and done in the right way?"
    ADDED_STEP = "Is a step missing, or does a value have another shape or type than you think?"
    NAME = "Is each name in it the one that you mean?"
    OPERATOR = "Is each sign, comparison and bracket the one that you mean?"
    BRACKETS = "Does each bracket open and close where you mean it to?"
    CONSTANT = "Is each constant in it right?"
    CONSTANT_FOR_VARIABLE = "Is each constant in it right for every input?"
    COPY = "Do two names mean the same object, so that a change to one changes both?"
    ARGUMENTS = "Does each call get the right arguments, in the right order?"
    SLICE = "Does each slice start and end where it should?"
    UNUSED_VALUE = "What becomes of the value that it works out?"
    COUNTER = "Is the name of its counter already in use?"
    MISSING_UPDATE = "What else has to change when this test is true?"
    BREAK_OR_CONTINUE = "Should the whole loop end here, or only this round?"
    SET_OR_UPDATE = "Should it make a new value, or build on the one that is there?"


def question_about(old: ast.AST, new: ast.AST) -> EditHint:
    """Return the question for an edit that puts the node `new` in the place of `old`."""
    if isinstance(old, ast.stmt):
        return _question_about_statement(old, new)
    if any(new is part for part in ast.walk(old)):
        return EditHint.REMOVED_STEP
    match old, new:
        case ast.Constant(), ast.Name() | ast.Call(ast.Name("len")) | ast.Subscript():
            return EditHint.CONSTANT_FOR_VARIABLE
        case (ast.Constant(), _) | (ast.UnaryOp(), ast.Constant()):
            return EditHint.CONSTANT
        case _, ast.Call(ast.Attribute(_, "copy")):
            return EditHint.COPY
        case _ if _differ_only_in_brackets(old, new):
            return EditHint.BRACKETS
        case (ast.Name(), ast.Name()) | (ast.Attribute(), ast.Attribute()):
            return EditHint.NAME
        case _ if _is_inside(old, new):
            return EditHint.ADDED_STEP
        case ast.Call(), _:
            return EditHint.ARGUMENTS
        case ast.Slice(), _:
            return EditHint.SLICE
    return EditHint.OPERATOR


def _is_inside(inner: ast.AST, outer: ast.AST) -> bool:
    """Return whether some smaller part of `outer` has the same code as `inner`."""
    _, *parts = ast.walk(outer)
    return ast.unparse(inner) in map(ast.unparse, parts)


def _differ_only_in_brackets(old: ast.AST, new: ast.AST) -> bool:
    """Return whether the two differ only in their brackets, or in how much a call encloses."""
    before, after = (re.sub(r"[() ]", "", ast.unparse(node)) for node in (old, new))
    if type(old) is type(new) and getattr(old, "func", None) is getattr(new, "func", None):
        return before == after
    # A step that moves into or out of a call reorders the characters, and 1 - z may become 1 + -z.
    return sorted(before.replace("+", "")) == sorted(after.replace("+", ""))


def _question_about_statement(old: ast.stmt, new: ast.AST) -> EditHint:
    match old, new:
        case _, ast.Pass():
            return EditHint.REMOVED_STEP
        case ast.Expr(), _:
            return EditHint.UNUSED_VALUE
        case ast.For(), _:
            return EditHint.COUNTER
        case ast.If(), _:
            return EditHint.MISSING_UPDATE
        case ast.AugAssign(), ast.AugAssign():
            return EditHint.OPERATOR
        case ast.Break() | ast.Continue(), _:
            return EditHint.BREAK_OR_CONTINUE
    return EditHint.SET_OR_UPDATE
