"""What each student has earned."""
