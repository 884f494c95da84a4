"""What the machine and its libraries have or lack, which is never the student's fault."""
