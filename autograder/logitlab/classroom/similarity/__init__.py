"""Find work that is more alike than the task explains. A lead, and never a penalty."""
