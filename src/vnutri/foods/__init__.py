"""The food table, ingredient phrases, units and typical amounts. Knows no video."""
