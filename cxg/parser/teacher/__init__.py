"""A teacher on a large, frozen encoder."""
