"""The stores that many workers share."""
