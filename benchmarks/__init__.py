"""Side-by-side timings of zoglog and its peers. Run them with ``./dev bench``."""
