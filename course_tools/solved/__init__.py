"""What a solved chapter prints and draws, for the site and the lectures."""
