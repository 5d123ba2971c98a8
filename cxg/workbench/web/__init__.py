"""The workbench's web page, and the JSON API behind it."""
