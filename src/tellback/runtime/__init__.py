"""Running trained networks without PyTorch: the model store, int8 graphs and beam search."""
