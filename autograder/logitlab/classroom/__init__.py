"""A whole class: grade what is new, keep the results, and work out grades and findings."""
