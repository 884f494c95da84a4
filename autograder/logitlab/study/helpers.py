"""Find the code that a model answer relies on, and that the learner had to write too."""

from logitlab.bank import Bank, Question
from logitlab.build.lesson import read_lesson, without_markers
from logitlab.kit.program import Program
from logitlab.kit.statements import Code


def helpers_of(bank: Bank, question: Question) -> list[str]:
    """In the lesson's order. The answers to other questions and the learner's id are left out."""
    lesson = read_lesson(bank.folder)
    cells = [Code(cell.place, without_markers(cell.source)) for cell in lesson.code]
    program = Program(cells, bank.handout_code)
    answer = cells[lesson.answer_cells[question.name]]
    above = {cell.place for cell in cells[: cells.index(answer)]}
    seen = {*bank.points, bank.identity_variable}
    pending = [name for s in program.statements if s.code.place == answer.place for name in s.uses]
    needed = set()
    while pending:
        if (name := pending.pop()) in seen:
            continue
        seen.add(name)
        for statement in program.bindings(name):
            if program.is_own(statement) and statement.code.place in above:
                needed.add(statement)
                pending += statement.uses
    return [statement.code.source for statement in program.statements if statement in needed]
