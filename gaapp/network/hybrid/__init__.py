"""The `hybrid` method: evolution of organisms that also learn, and pass on what they learned."""
