"""How a person wants things written: criteria, and how they are learned and marked."""
