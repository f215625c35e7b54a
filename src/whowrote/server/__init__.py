"""The web page and the HTTP API. Worker processes import this package too, so it stays empty."""
