"""The pages and tables that show a class's grades."""
