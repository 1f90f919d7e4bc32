"""The learning figures of the docs, and the champions that come with the package."""
