"""One whole video, with no pixels: tracklets in; linked tracks, blocks and roles out."""
