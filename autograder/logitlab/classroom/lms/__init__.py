"""What goes to and from the LMS: its gradebook, and the zip of feedback.

gradebook_export.py takes an export's rows into the class, and gradebook_upload.py fills its column
with the final totals. feedback_zip.py names each student's feedback as the LMS needs it. These
decide no grade: they read the standings of `publish`. `logitlab.sheets` knows the CSV formats.
"""
