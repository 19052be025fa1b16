"""The rules of a ship that can be cut apart, as plain logic with no engine."""
