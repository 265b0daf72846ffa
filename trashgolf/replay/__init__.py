"""The replay format: canonical writing, tolerant reading, and verification."""
