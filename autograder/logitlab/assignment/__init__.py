"""An assignment as the engine keeps it: its folder, its bank, its editions and its digests."""
