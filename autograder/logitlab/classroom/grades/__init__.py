"""Work out each student's total and holds from the stored facts."""
