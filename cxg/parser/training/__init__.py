"""Training the bundled parser. This needs torch; running the parser does not."""
