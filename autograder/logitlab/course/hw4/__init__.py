"""AIC, BIC and parsimony."""
