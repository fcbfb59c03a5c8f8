"""Turns a policy into an ML-Agents ONNX file."""
