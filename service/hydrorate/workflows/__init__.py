"""Jobs that run a calculation many times and arrange the answers."""
