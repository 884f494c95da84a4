"""The marks for written answers: the sheets that markers fill in, and the record that keeps them.

writing.py makes a sheet from the record, reading.py turns what a marker typed into new marks, and
record.py stores them and says which count. Start with record.py.

Marks are only ever added. Each names the marks that its sheet showed, and replaces only those. So
the order in which sheets are read cannot matter, and two markers who worked apart give a conflict,
not a lost mark. Like the rest of `sheets`, this knows nothing of a class's folder.
"""
