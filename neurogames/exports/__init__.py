"""Champions in forms that need nothing of this package: a Python file, ONNX and JSON."""
