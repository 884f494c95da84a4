"""The files of a class folder, and how they are read and written.

Start at folder.py for the paths and state.py for what a class remembers. A command gets its class
from `open_class` in opening.py. The fields of a stored `Struct` are a format that later releases
must read, so do not rename them. migration.py reads the earlier formats.
"""
