"""What the user asked for, as typed data."""
