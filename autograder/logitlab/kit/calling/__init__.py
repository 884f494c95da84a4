"""Call a student's function, within a CPU limit and with some routines banned."""
