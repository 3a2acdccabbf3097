"""Hard limits: which options a person may have."""
