"""The embedded stores."""
