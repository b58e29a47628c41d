class ShippingError(Exception):
    """Its message is for a model."""
