"""Is the answer right? This runs a test's cases, and leaves the why to `diagnosis`."""
