"""What spans sentences: referents, quotations and dates.

Any worker can take a sentence's `notes`. A text's notes are then read in order, by `reading`.
"""
