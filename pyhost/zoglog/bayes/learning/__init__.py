"""Learns a network from a table: its variables, its arcs and its tables."""
