"""The ledger's own rules."""
