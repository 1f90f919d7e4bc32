"""A champion as one file of JavaScript, C, C# or GDScript.

`program.py` is the whole player, written once in a small part of Python. `translation.py` writes that in any of the
`languages`, and `source_file.py` puts it into the language's skeleton with the champion's numbers.
"""
