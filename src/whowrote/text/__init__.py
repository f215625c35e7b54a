"""From a text as read to the prose that models score."""
