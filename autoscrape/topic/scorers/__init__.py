"""Ways to tell how near a text is to the topic. `scorer.py` is what they have in common."""
