"""Find the text in videos and pictures: where it is, when it shows and what it says."""
