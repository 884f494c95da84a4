"""Case study."""
