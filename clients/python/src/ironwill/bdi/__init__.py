"""A belief-desire-intention bot. Run it with `python -m ironwill.bdi`; it has nothing to import."""
