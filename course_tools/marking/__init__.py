"""Take in a sheet of marks: a quiz's `marks.csv`, or one column of any other."""
