"""Training, through the same forward pass that everything else uses."""
