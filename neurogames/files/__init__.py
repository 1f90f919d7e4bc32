"""Reading and writing the text files that people edit."""
