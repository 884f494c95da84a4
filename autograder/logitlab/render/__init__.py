"""Results as text, JSON and pages. A student's words stay text in all of them."""
