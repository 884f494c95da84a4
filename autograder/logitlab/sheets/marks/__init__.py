"""The mark sheets for written answers, and the record of marks."""
