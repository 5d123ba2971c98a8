"""Frames as events: a table with a row for each, and a graph of who does what to whom."""

from cxg.events.status import with_status

__all__ = ["with_status"]
