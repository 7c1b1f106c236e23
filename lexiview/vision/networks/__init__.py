"""What the neural networks share: their weights, their ONNX graphs, and running them."""
