"""Who is in the class: the roster, and the class lists that change it."""
