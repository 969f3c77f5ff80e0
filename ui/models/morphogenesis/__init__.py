"""The panel of morphogenesis."""
