"""Scans of any size: in pieces, on every core or on Ray, into an output that can be resumed.

inputs -> shards -> pieces -> scanned and encoded by a worker -> chunks, in order -> output
"""
