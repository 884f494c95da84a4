"""What goes to and from the LMS: its gradebook, and the zip of feedback."""
