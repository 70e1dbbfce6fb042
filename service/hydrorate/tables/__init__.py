"""Tables of cases, from a file to a file."""
