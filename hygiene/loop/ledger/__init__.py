"""What commands do in a ledger, beside running its rules."""
