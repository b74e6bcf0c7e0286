"""Card games that are decided by speed: of reaction, or of finding words."""
