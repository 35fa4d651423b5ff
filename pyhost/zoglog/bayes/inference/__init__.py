"""Answers queries, exactly or by sampling."""
