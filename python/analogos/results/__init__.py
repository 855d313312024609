"""What the calls return: frozen dataclasses whose terms are Python values."""
