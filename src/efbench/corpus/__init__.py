"""Tagged text: its types, its file formats, where it is found and how it is split."""
