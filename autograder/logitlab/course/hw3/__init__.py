"""The likelihood-ratio test."""
