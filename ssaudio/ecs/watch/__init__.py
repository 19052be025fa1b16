"""Notices what changes in an esper world. Only this folder reads esper's own tables."""
