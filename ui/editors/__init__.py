"""The panels that models bring with them."""
