"""Find written answers by two comments in the text, which survive any editor and any export."""

import re

START = "<!-- answer {} -->"
END = "<!-- end of answer -->"
PLACEHOLDER = "_Type your answer here, replacing this text._"
MAX_LENGTH = 20_000

_END_OF_QUESTION = "<!-- END QUESTION -->"  # otter's, at the top of the lesson's next cell


def written_answer(text: str, name: str) -> str | None:
    """The answer, or None if the comments around it are gone. Of copies, the last filled in.

    It goes on in any cells that the student added below the rule that closes it.
    """
    answers = []
    for piece in text.split(START.format(name))[1:]:
        answer, found_end, below = piece.partition(END)
        added, found_next_cell, _ = below.partition(_END_OF_QUESTION)
        if found_next_cell and "<!-- BEGIN QUESTION -->" not in added:
            added = added.replace(END, "").strip().removeprefix("---")
            answer = f"{answer.rstrip()}\n\n{added.strip()}"
        if found_end:
            answer = re.sub(r"<!-- (BEGIN|END) QUESTION -->", "", answer.replace(PLACEHOLDER, ""))
            answers.append(answer.strip())
    if not answers:
        return None
    answer = next(filter(None, reversed(answers)), "")
    return answer if len(answer) <= MAX_LENGTH else f"{answer[:MAX_LENGTH]}\n[cut short here]"
