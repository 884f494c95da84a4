"""An autograded course on logistic regression and model selection."""
