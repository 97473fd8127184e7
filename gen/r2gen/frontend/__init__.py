"""From the bytes of a spec to located records: everything that needs no knowledge of what the keys mean."""
