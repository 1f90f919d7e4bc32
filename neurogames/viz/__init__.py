"""Pictures and pages. Nothing here needs a display, Graphviz or a network connection."""
