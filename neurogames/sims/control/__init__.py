"""The control problems of Samothrakis and others (2014), with continuous actions."""
