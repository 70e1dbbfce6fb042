"""Tables for people to read: their fields and styles, and a worksheet that prints well."""
