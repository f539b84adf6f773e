"""The spread of a metric space and its growth with scale (Dunne)."""
