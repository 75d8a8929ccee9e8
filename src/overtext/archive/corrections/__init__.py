"""What the user does to lines, and how that is undone, exported and kept through rescans."""
