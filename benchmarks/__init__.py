"""Speed and load, measured on Linux with two cores: servers on one, their clients on the other."""
