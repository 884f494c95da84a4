"""Explain a wrong answer that matches no known mistake, saying only what was seen."""
