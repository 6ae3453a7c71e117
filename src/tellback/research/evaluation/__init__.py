"""Measurements behind `tellback evaluate`."""
