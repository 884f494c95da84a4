"""Turn a master notebook of otter into an assignment."""
