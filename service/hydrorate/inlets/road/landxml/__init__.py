"""Road profiles from LandXML."""
