"""From masters and checks to case banks, handouts and autograder.zip, and the proof of them."""
