"""A dozen invented publishers on one loopback port, so that the stack has news without a network."""
