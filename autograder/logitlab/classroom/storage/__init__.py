"""The files of a class folder, and how they are read and written."""
