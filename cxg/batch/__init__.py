"""Comprehending a stream of any size: in chunks, on many cores or machines, and resumably."""
