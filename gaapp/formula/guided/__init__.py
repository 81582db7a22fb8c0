"""The guided method: informed stages, and evolution on islands from what they find."""
