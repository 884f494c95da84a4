"""Find written answers by two comments in the text, which survive any editor and any export."""

import re

START = "<!-- answer {} -->"
END = "<!-- end of answer -->"
PLACEHOLDER = "_Type your answer here, replacing this text._"
MAX_LENGTH = 20_000


def written_answer(text: str, name: str) -> str | None:
    """Everything between the comments, or None if they are gone. Of copies, the last filled in."""
    answers = []
    for piece in text.split(START.format(name))[1:]:
        answer, found_end, _ = piece.partition(END)
        if found_end:
            answer = re.sub(r"<!-- (BEGIN|END) QUESTION -->", "", answer.replace(PLACEHOLDER, ""))
            answers.append(answer.strip())
    if not answers:
        return None
    answer = next(filter(None, reversed(answers)), "")
    return answer if len(answer) <= MAX_LENGTH else f"{answer[:MAX_LENGTH]}\n[cut short here]"
