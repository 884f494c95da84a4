"""Work out each student's total and holds from the stored facts.

Start at `Book._standing` in book.py, which makes one `Standing`. This package reads the class
folder and updates the `ClassState` in memory, but writes no file.

A hold is a reason why a grade waits for a person. To add one:

1. Add its code to `Code` in policy/holds.py. By default it blocks the grade. The sets below `Code`
   list the codes that only ask for a look, are said once for the whole class, are confirmed for
   each member of a group, or mean that the late penalty is not known.
2. Yield `Hold(code, why, how)` where its topic is decided:
   - one question's score: `question_holds` in question_holds.py;
   - the result of one upload: `HoldFinder._attempt_holds` in holding.py;
   - which upload counts, course.toml, groups or the gradebook: that class's other `_..._holds`;
   - lateness: `HoldFinder._lateness_holds`. Return a hold from late_days.py only if the number of
     days cannot be told, since no penalty is then charged. policy/lateness.py works with the
     hand-in time and the due date.
   `HoldFinder.find_holds` shows which topics an excusal or an override of the total skips.
3. If `grade --confirm` should settle it, give it a `subject`: a text of the facts that the
   instructor vouches for, such as `_upload_subject(handin)`. The confirmation is stored with that
   text, so the hold comes back when the facts change.
4. Describe it in the docs (docs/regrading.md has the summary), and add a test in tests/classroom/.

grades.csv, the report, the terminal, the gradebook and the feedback zip all read `Standing.holds`,
so none of them needs a change.
"""
