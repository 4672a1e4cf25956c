"""The entry points of the report's rules, each named after its rule."""
