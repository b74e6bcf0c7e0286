"""Races at Lights Out, solved by linear algebra."""
