"""Parcels and the depot that holds them."""
