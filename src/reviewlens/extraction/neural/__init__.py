"""The neural engine: a small int8 encoder on ONNX Runtime."""
