"""The index file: its tables, its files and lines, and the words by which they are found."""
