"""Training, evaluation and export. Most of it needs the extra `train`."""
