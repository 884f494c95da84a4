"""Find each student's upload in a download, and the notebook or script in each upload.

There are two steps. `find_uploads` (downloads.py) recognises the download's layout, and returns an
`Upload` for each student. `read_upload` (choosing.py) picks the work from one upload, and returns a
`Document` or an `Unreadable` (submission.py). Start with those two.

Uploads are untrusted. Nothing is run or unpacked into a folder, and limits.py bounds all that is
read. This package imports only `assignment`, `support` and `kit`.

To add the download layout of another LMS:

1. Write a reader in lms.py, whose docstring says what it must return. Have it skip any file of the
   LMS's own, as `read_brightspace` skips index.html, or that file will pass for a student's.
   One name that fits is enough to claim a download, so let it fit no plain folder's name.
2. Add it to `_READERS` in downloads.py, under the name of the LMS.

Its uploads are then graded, and matched to students by their school's ids. To test it, add a
builder to `BUILDERS` in tests/lms_downloads.py, which several tests loop over, and a case to
tests/classroom/test_from_download_to_gradebook.py. Describe it in docs/intake.md. If its downloads
have no hand-in times, name it wherever the docs say so of Canvas.

More is needed only if the LMS names files by numbers of its own (course/people.py and
classroom/students/identifying.py), or takes a zip of feedback (classroom/lms/feedback_zip.py). For
the layout of a gradebook, see sheets/__init__.py.
"""

from logitlab.intake.choosing import read_student_folder, read_upload
from logitlab.intake.documents import read_document
from logitlab.intake.downloads import find_uploads
from logitlab.intake.uploads import Download, Upload

__all__ = [
    "Download",
    "Upload",
    "find_uploads",
    "read_document",
    "read_student_folder",
    "read_upload",
]
