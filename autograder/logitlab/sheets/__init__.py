"""Read and write spreadsheets: gradebooks, mark sheets, adjustments, groups and quiz answers.

Start with table.py, through which every CSV or .xlsx file is read. exports/ reads the gradebook of
each LMS, and gradebook.py fills it in. marks/ has the mark sheets and the record of marks. This
package imports only `policy`, `course` and `support`, and knows nothing of a class's folder.

To add the gradebook layout of another LMS:

1. Write a module in exports/ that defines a `LAYOUT`. exports/blackboard.py is a short one to copy.
2. Add it to `_LAYOUTS` in exports/__init__.py.

Finding the column and writing the file to upload then need no change, if the export gives each
column's maximum. `column_scale` in gradebook.py refuses a column without one. To test it, add a
builder to `BUILDERS` in tests/lms_gradebooks.py, and a case to `imported` there. That enrols it in
the tests of tests/classroom/test_gradebook.py, and pairs it with the download of the same name in
tests/lms_downloads.py. Describe it in docs/gradebooks.md.
For the layout of a download of students' work, see intake/__init__.py.
"""

from logitlab.sheets.exports import Export, ExportRow, read_export
from logitlab.sheets.lists import read_adjustments, read_groups
from logitlab.sheets.marks.reading import MarkSheet, read_marks
from logitlab.sheets.marks.record import Marking, MarkRecord
from logitlab.sheets.marks.writing import WrittenQuestion, mark_sheet_rows
from logitlab.sheets.table import encode_csv, write_table, xlsx_with_rows_replaced

__all__ = [
    "Export",
    "ExportRow",
    "MarkRecord",
    "MarkSheet",
    "Marking",
    "WrittenQuestion",
    "encode_csv",
    "mark_sheet_rows",
    "read_adjustments",
    "read_export",
    "read_groups",
    "read_marks",
    "write_table",
    "xlsx_with_rows_replaced",
]
