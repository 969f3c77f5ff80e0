"""The models, and the contract that they share."""
