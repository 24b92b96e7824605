"""Small readers and writers of plain text, shared by every layer."""
