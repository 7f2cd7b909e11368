"""The revision of each reader that is past its first.

Raise one when a fix changes what it prepares from the same files. Its datasets are then prepared again under new
paths, with all that is derived from them. Their runs keep their ids, and are marked as outdated.
"""

READER_REVISIONS: dict[str, int] = {}
