"""What the rules ask about a config: which jobs there are, and their inputs and parameters."""
