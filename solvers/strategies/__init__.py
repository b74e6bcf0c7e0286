"""Complete strategies, computed and replayed in arrays so that they scale to very many positions."""
