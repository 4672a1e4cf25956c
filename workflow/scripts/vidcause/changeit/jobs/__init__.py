"""The entry points of ChangeIt's rules, each named after its rule."""
