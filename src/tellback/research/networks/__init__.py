"""Every network, written once in PyTorch and exported to ONNX."""
