"""Bytes in and out: documents, fetching, decompression, tables, XML, YAML and the atomic write."""
