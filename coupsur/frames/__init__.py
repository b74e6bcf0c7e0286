"""Tables, strategies and graphs of many positions."""
